// The entry points for streams and events.
#pragma once

#include "context.h"

inline std::shared_ptr<Stream> stream_of(Context &context, CUstream handle) {
  return look_up(context.streams, handle == CU_STREAM_LEGACY ? nullptr : handle, "no such stream in the current context");
}

inline Mark &event_of(Context &context, CUevent handle) {
  return look_up(context.events, handle, "no such event in the current context");
}

// Returns the place just after the work. The default stream and blocking streams wait for each other.
inline Mark enqueue(Context &context, CUstream handle, Stream::Work work, std::vector<Mark> after = {}) {
  std::shared_ptr<Stream> stream = stream_of(context, handle), default_stream = context.streams[nullptr];
  for (auto &[other_handle, other] : context.streams) {
    bool ordered = other != stream && other->blocking && stream->blocking &&
                   (stream == default_stream || other == default_stream);
    if (ordered && !Stream::reached(other->end())) after.push_back(other->end());
  }
  Mark mark = stream->end();
  mark.count++;
  stream->enqueue(std::move(work), std::move(after));
  return mark;
}

inline void synchronise(Context &context, Mark mark) {
  Stream::wait(std::move(mark));
  context.require_healthy();
}

inline void require_reached(const Mark &mark) { require(Stream::reached(mark), CUDA_ERROR_NOT_READY, "device not ready"); }

CUresult cuStreamCreate(CUstream *handle, unsigned flags) {
  return in_context([&](Context &context) {
    require_value((flags & ~CU_STREAM_NON_BLOCKING) == 0, "unknown stream flags");
    output(handle) = new_handle<CUstream>();
    context.streams[*handle] = std::make_shared<Stream>(flags == CU_STREAM_DEFAULT, context.fault);
  });
}

CUresult cuStreamDestroy(CUstream handle) {
  return in_context([&](Context &context) {
    require(handle && handle != CU_STREAM_LEGACY, CUDA_ERROR_INVALID_HANDLE, "the default stream cannot be destroyed");
    std::shared_ptr<Stream> stream = stream_of(context, handle);
    if (!Stream::reached(stream->end())) context.orphans.push_back(stream->end());
    stream->close();
    context.streams.erase(handle);
  });
}

CUresult cuStreamSynchronize(CUstream handle) {
  return in_context([&](Context &context) { synchronise(context, stream_of(context, handle)->end()); });
}

CUresult cuStreamQuery(CUstream handle) {
  return in_context([&](Context &context) { require_reached(stream_of(context, handle)->end()); });
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent event, unsigned flags) {
  return in_context([&](Context &context) {
    require_value(flags == CU_EVENT_WAIT_DEFAULT, "unknown flags for a wait");
    // The event alone may belong to another context.
    Context *owner = &context;
    for (auto &[device, primary] : primary_contexts) {
      if (primary.state && primary.state->events.count(event)) owner = primary.state.get();
    }
    enqueue(context, handle, nullptr, {event_of(*owner, event)});
  });
}

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
  return in_context([&](Context &context) {
    require_value((flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING)) == 0, "unknown event flags");
    output(handle) = new_handle<CUevent>();
    Mark &event = context.events[*handle] = {};
    if (!(flags & CU_EVENT_DISABLE_TIMING)) event.time = std::make_shared<std::chrono::steady_clock::time_point>();
  });
}

CUresult cuEventDestroy(CUevent handle) {
  return in_context([&](Context &context) {
    event_of(context, handle);
    context.events.erase(handle);
  });
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return in_context([&](Context &context) {
    auto time = event_of(context, handle).time;
    Stream::Work stamp = [time](GridRunner &) -> std::optional<Rejection> {
      *time = std::chrono::steady_clock::now();
      return std::nullopt;
    };
    Mark mark = enqueue(context, stream, time ? stamp : nullptr);
    mark.time = time;
    event_of(context, handle) = mark;
  });
}

CUresult cuEventSynchronize(CUevent handle) {
  return in_context([&](Context &context) { synchronise(context, event_of(context, handle)); });
}

CUresult cuEventQuery(CUevent handle) {
  return in_context([&](Context &context) { require_reached(event_of(context, handle)); });
}

#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end) {
  return in_context([&](Context &context) {
    const Mark &first = event_of(context, start), &second = event_of(context, end);
    require(first.time && second.time && first.stream && second.stream, CUDA_ERROR_INVALID_HANDLE, "the event keeps no time, or was never recorded");
    require_reached(first);
    require_reached(second);
    output(milliseconds) = std::chrono::duration<float, std::milli>(*second.time - *first.time).count();
  });
}
