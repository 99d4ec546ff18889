/* What every kernel may use, in terms of a driver's dialect. A kernel's first arguments are:
     status      the call's fault (a site, eight values and a tag) and its count of finished groups
     call        the number that the stop word holds once it is cancelled, and in its high half the launch's tag
     results     where the reductions go
     partials    where each group's part of them goes
     arena       global memory for the arrays that the kernel makes, arena_step bytes for each group */
typedef u64 ptr;

#define RARELY(c) (c)
#define WORD(address, i) ((GLOBAL u64 *)RESOLVE(address))[i]
#ifdef BATCHED
/* One launch stands for several, and its only argument is their table: how many there are, the words in
   each one's arguments, the first group of each and of one more, and then the arguments. */
INLINE u32 batched_launch(GLOBAL const u64 *firsts, u32 count, u32 group) {
	u32 found = 0;
	for (u32 step = 1u << (len64(count) - 1); step > 0; step /= 2) {
		if (found + step < count && firsts[found + step] <= group) found += step;
	}
	return found;
}
#define FIND_ARGUMENTS()                                                                                         \
	GLOBAL const u64 *const batch = &WORD(given.word[0], 0);                                                     \
	const u32 own_launch = batched_launch(batch + 2, (u32)batch[0], LAUNCH_GROUP);                               \
	const u32 GROUP = LAUNCH_GROUP - (u32)batch[2 + own_launch], GROUPS = (u32)(batch[3 + own_launch] - batch[2 + own_launch]); \
	GLOBAL const u64 *const own_words = batch + 3 + batch[0] + own_launch * batch[1];
#define ARGUMENT(i) own_words[i]
#else
#define FIND_ARGUMENTS()
#define GROUP LAUNCH_GROUP
#define GROUPS LAUNCH_GROUPS
#define ARGUMENT(i) given.word[i]
#endif
#define FAR_ARGUMENT(i) WORD(ARGUMENT(0), i)
/* An earlier launch's result is read from where that left it. */
#define DEFERRED(bits, address) ((address) != 0 ? WORD(address, 0) : (bits))
#define RESULT(i) WORD(results, i)
#define EXCHANGE(i) shared_words[i]
#define SHARED(offset) ((LOCAL char *)shared_words + (offset))

#ifdef DISTANT
/* An array that is spread over several devices has the host's addresses, with bit 62 set. The status leads to a table: how many
   parts there are, and for each its start and how far from that it lies. */
INLINE u64 locate(GLOBAL const u64 *table, u64 address) {
	u64 found = 0;
	for (u64 step = (u64)1 << (len64(table[0]) - 1); step > 0; step /= 2) {
		if (found + step < table[0] && table[1 + 2 * (found + step)] <= address) found += step;
	}
	return address + table[2 + 2 * found];
}
#define LOOK_UP(T, address, near) ((address) >> 62 ? *(GLOBAL const T *)RESOLVE(locate(&WORD(WORD(status, 10), 0), address)) : (near))
#else
#define LOOK_UP(T, address, near) (near)
#endif

#define WIDE(T, N) typedef struct ALIGNED(N * sizeof(T)) { T lane[N]; } T##x##N;
#define WIDES(T) WIDE(T, 2) WIDE(T, 4)
WIDES(i8) WIDES(i16) WIDES(i32) WIDES(u8) WIDES(u16) WIDES(u32) WIDES(f32)
WIDE(i64, 2) WIDE(u64, 2) WIDE(f64, 2) WIDE(ptr, 2)

#define SITE_STOPPED (-1)
#define SITE_OUT_OF_MEMORY (-2)
#define FAULT_SITE ((GLOBAL u32 *)RESOLVE(status))
#define CLAIM_FAULT(site) (ATOMIC_CAS32(FAULT_SITE, 0u, (u32)(site)) == 0 && (FAULT_VALUE(8) = call >> 32, true))
#define FAULT_VALUE(i) WORD(status, 1 + (i))

/* The stop word lies in the host's memory, so a thread looks only after many iterations. */
#define PROLOGUE() FIND_ARGUMENTS() u64 ticks = 0; u32 rounds = 0
#define TICKS 16384
#define TEAM_ROUNDS 256
INLINE bool stopped(GLOBAL u32 *site, bool cancelled) {
	if (cancelled) ATOMIC_CAS32(site, 0u, (u32)SITE_STOPPED);
	return ATOMIC_LOAD32(site) != 0;
}
#define STOPPED() stopped(FAULT_SITE, stops[0] == (u32)call)
#define TICK(label) if (RARELY(++ticks > TICKS)) { if (STOPPED()) goto label; ticks = 0; }

/* Groups see one another's words only through atomics. */
#define PUBLISH(i, bits) ATOMIC_ASSIGN64(&WORD(partials, i), (u64)(bits))
#define PUBLISHED(i) ATOMIC_LOAD64(&WORD(partials, i))
INLINE bool arrive_last(GLOBAL u32 *finished, u32 groups) {
	FENCE();
	if (ATOMIC_ADD32(finished, 1u) != groups - 1) return false;
	ATOMIC_ASSIGN32(finished, 0u);
	FENCE();
	return true;
}
#define ARRIVE_LAST() arrive_last(FAULT_SITE + 1, GROUPS)

/* A launch without totals may use that count to hand out its points. Each point asks once, and the last to ask clears it. */
INLINE u64 next_point(GLOBAL u32 *asked, u64 point, u64 points, u32 groups) {
	if (points >> 32) return point + groups;
	const u32 before = ATOMIC_ADD32(asked, 1u);
	if (before == points - 1) ATOMIC_ASSIGN32(asked, 0u);
	return (u64)groups + before;
}
#define NEXT_POINT(point, points) next_point(FAULT_SITE + 1, point, points, GROUPS)

/* Divides two words by one, 32 bits at a time. With the divisor's top bit set, a guessed digit is at most 2 too large. */
INLINE u64 long_quotient64(u64 hi, u64 lo, u64 y) {
	if (hi >= y) return 0;
	const u32 shift = 64 - (u32)len64(y);
	u64 rest = hi << shift | lo >> 1 >> (63 - shift), quotient = 0;
	y <<= shift;
	lo <<= shift;
	for (int i = 0; i < 2; i++, lo <<= 32) {
		const u64 top = rest >> 32, bottom = rest << 32 | lo >> 32, guess = rest / (y >> 32);
		u64 digit = guess >> 32 ? 0xffffffffu : guess;
		while (high_product64(digit, y) > top || (high_product64(digit, y) == top && digit * y > bottom)) digit--;
		rest = bottom - digit * y;
		quotient = quotient << 32 | digit;
	}
	return quotient;
}

/* A share is the iterations of a loop that fall to one of some number of ways. */
typedef struct { u64 first, end, step; } share;

/* times multiplies lengths, each at least 1, as far as any number of threads goes. */
INLINE u32 times(u32 product, u64 length) {
	const u64 most = 1u << 30, n = length < 1 ? 1 : length < most ? length : most;
	return (u32)(product * n < most ? product * n : most);
}

INLINE share in_turns(u32 way, u32 ways, u64 trips) {
	const share s = {way, way < ways ? trips : 0, ways};
	return s;
}

INLINE share in_runs(u32 way, u32 ways, u64 trips) {
	const u64 each = trips / ways, spare = trips % ways, first = way * each + (way < spare ? way : spare);
	const share s = {first, way < ways ? first + each + (way < spare) : 0, 1};
	return s;
}

/* TOGETHER is how many of a crew take each iteration of a loop with some work below it. */
#define TEAM_SHARE in_turns
#define TEAM_TOGETHER(size, trips, below) ((below) < (size) ? (below) : (size))
#ifdef ONE_THREAD
#define GRID_SHARE in_runs
#define GRID_TOGETHER(size, trips, below) (times(1, trips) < (size) ? (size) / times(1, trips) : 1)
#else
#define GRID_SHARE TEAM_SHARE
#define GRID_TOGETHER TEAM_TOGETHER
#endif
