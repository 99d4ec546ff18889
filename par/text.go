package par

// The compiler inlines these where a par loop compares strings or ranges over one.

func equalStrings(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	p, q := orderStrings(a, b)
	return p == q
}

// orderStrings returns two numbers that compare as a and b do.
func orderStrings(a, b string) (p, q int) {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return int(a[i]), int(b[i])
		}
	}
	return len(a), len(b)
}

// decodeRune returns the rune that starts at s[at], as range does, and where the next starts.
func decodeRune(s string, at int) (r rune, next int) {
	const invalid = '\uFFFD'
	r = rune(s[at])
	var following int
	var least rune
	switch {
	case r < 0x80:
		return r, at + 1
	case r>>5 == 0b110:
		following, least = 1, 1<<7
	case r>>4 == 0b1110:
		following, least = 2, 1<<11
	case r>>3 == 0b11110:
		following, least = 3, 1<<16
	default:
		return invalid, at + 1
	}
	r &= 0x3f >> following
	for next = at + 1; next <= at+following; next++ {
		if next == len(s) || s[next]>>6 != 0b10 {
			return invalid, at + 1
		}
		r = r<<6 | rune(s[next]&0x3f)
	}
	if surrogate := r>>11 == 0xd800>>11; r < least || r > '\U0010FFFF' || surrogate {
		return invalid, at + 1
	}
	return r, next
}
