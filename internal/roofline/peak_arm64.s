#include "textflag.h"

#define EACH(DO) \
	DO(V0); DO(V1); DO(V2); DO(V3); DO(V4); DO(V5); DO(V6); DO(V7); \
	DO(V8); DO(V9); DO(V10); DO(V11); DO(V12); DO(V13); DO(V14); DO(V15)

#define CLEAR(v) VEOR v.B16, v.B16, v.B16
#define UPDATE(v) VFMLA V16.D2, V16.D2, v.D2

TEXT ·multiplyAddNEON(SB), NOSPLIT, $0-8
	MOVD rounds+0(FP), R0
	CLEAR(V16)
	EACH(CLEAR)

round:
	EACH(UPDATE)
	SUB  $1, R0
	CBNZ R0, round
	RET
