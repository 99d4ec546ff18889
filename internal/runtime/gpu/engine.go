package gpu

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

// Counters are an engine's running totals.
type Counters struct {
	// BytesIn and BytesOut count the elements of arrays, and Waits the times that the host stood still for the device.
	BytesIn, BytesOut, Waits atomic.Int64
}

// An Engine is one open device. Its calls share one queue, so memory that is freed can be reused at once.
type Engine struct {
	Counters
	info    Info
	mapping Mapping
	cache   diskCache

	// stopWord is nil once the driver is closed. It has a lock of its own, because a call holds the other while it waits.
	stopLock sync.Mutex
	stopWord *uint32
	// stopOwner is the number of the call that launched last.
	stopOwner uint32
	// keeps counts those that have not been released.
	keeps atomic.Int64

	// lock guards the driver and all below, and the mirrors of every call.
	lock     sync.Mutex
	driver   Driver
	heap     heap
	transfer stager
	timing
	kernels map[variant]Kernel
	kept    table
	// pulling is set while copies from other devices run beside the queue.
	pulling bool
	// lazy holds the Keeps whose arrays get mirrors only as launches need them.
	lazy []*Keep
	// partlyKept is set while some kept mirror also covers memory that is not kept.
	partlyKept bool
	// keepsEnded is set by ReleaseAll.
	keepsEnded bool
	// launcher is the number of the call whose kernels may be in the queue, or 0.
	launcher uint32
	// calls holds those that have launched something and not yet ended.
	calls map[*Call]bool
	// version changes whenever a mirror moves, or the device's copy stops being the one to use or to fetch.
	version uint64
	// placement changes whenever a mirror moves, or a translated pointer may have lapsed.
	placement uint64
	lastCall  uint32
}

// NewEngine takes over a driver, and closes it on failure.
func NewEngine(driver Driver) (*Engine, error) {
	e := &Engine{info: driver.Info(), mapping: Mapping(os.Getenv(MappingVariable)), cache: openDiskCache(), driver: driver, kernels: map[variant]Kernel{}, calls: map[*Call]bool{}}
	if err := e.mapping.check(); err != nil {
		return nil, errors.Join(err, driver.Close())
	}
	e.heap.engine, e.transfer.engine, e.stopWord = e, e, &driver.Stops()[0]
	return e, nil
}

// Info describes the device.
func (e *Engine) Info() Info { return e.info }

// Close brings kept arrays back to the host and frees the device.
func (e *Engine) Close() error {
	// A call that gave up may still have a goroutine in line, which must find nothing to wait for.
	e.lock.Lock()
	defer e.lock.Unlock()
	err := e.enter(func() { e.giveBack(e.kept, whole) })
	e.stopLock.Lock()
	e.kept, e.launcher, e.stopWord = nil, 0, nil
	e.stopLock.Unlock()
	return errors.Join(err, e.driver.Close())
}

// A failure carries a driver's error out to use, past code that has nothing to add to it.
type failure struct{ err error }

func must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// attempt runs work and returns the failure that ended it, if one did.
func attempt(work func()) (err error) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case failure:
			err = value.err
		default:
			panic(value)
		}
	}()
	work()
	return nil
}

// use runs work with the device to itself.
func (e *Engine) use(work func()) error {
	e.lock.Lock()
	defer e.lock.Unlock()
	return e.enter(work)
}

// enter is use for one who holds the lock.
func (e *Engine) enter(work func()) error {
	err := e.driver.Enter()
	if err == nil {
		defer e.driver.Leave()
		err = attempt(work)
	}
	if err == nil {
		return nil
	}
	e.transfer.abandon()
	if errors.Is(err, ErrNoMemory) {
		return fmt.Errorf("sinter: %s: %w; release kept arrays, use smaller ones, or choose another device", e.info.Name, err)
	}
	return fmt.Errorf("sinter: %s: %w", e.info.Name, err)
}
