#include "textflag.h"

#define ROUND(zero, a, b, c, d) \
	VFMADD231PD zero, zero, a \
	VFMADD231PD zero, zero, b \
	VFMADD231PD zero, zero, c \
	VFMADD231PD zero, zero, d

TEXT ·multiplyAddAVX512(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	VZEROALL

round:
	ROUND(Z12, Z0, Z1, Z2, Z3)
	ROUND(Z12, Z4, Z5, Z6, Z7)
	ROUND(Z12, Z8, Z9, Z10, Z11)
	DECQ CX
	JNZ  round
	VZEROUPPER
	RET

TEXT ·multiplyAddAVX2(SB), NOSPLIT, $0-8
	MOVQ rounds+0(FP), CX
	VZEROALL

round:
	ROUND(Y12, Y0, Y1, Y2, Y3)
	ROUND(Y12, Y4, Y5, Y6, Y7)
	ROUND(Y12, Y8, Y9, Y10, Y11)
	DECQ CX
	JNZ  round
	VZEROUPPER
	RET
