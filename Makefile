# Every module in go.work. The generated files of the last three are not committed.
MODULES  := . conformance examples bench
PACKAGES := $(patsubst %,./%/...,$(MODULES))
SINTER   := go run ./cmd/sinter
SEED     ?= 1
PROGRAMS ?= 12

.PHONY: test gen test-platforms lint bench

# Vetting is left to lint, because random programs may well say something twice.
test: gen
	go test -vet=off $(PACKAGES)
	CGO_ENABLED=0 go test -vet=off ./conformance/... ./examples/...
	@if $(SINTER) devices | grep -q 'avx2 SIMD'; then \
		echo "this processor has no AVX-512: running that code with stand-ins for its intrinsics"; \
		CGO_CFLAGS="-O2 -DSINTER_EMULATE -I$(CURDIR)/conformance/testdata" go test -tags sinter_emulate ./conformance; \
	fi

gen:
	go run ./conformance/random -seed $(SEED) -programs $(PROGRAMS) conformance/generated
	$(SINTER) gen ./conformance/... ./examples/... ./bench/...

# Needs x86-64 Linux with clang, aarch64-linux-gnu-gcc and qemu-aarch64.
test-platforms: gen
	go test -race -short . ./rt/... ./internal/runtime/... ./conformance
	GOARCH=386 go test ./conformance
	CC=clang go test -short ./conformance
	GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc go test -short -exec "qemu-aarch64 -L /usr/aarch64-linux-gnu" ./conformance
	for os in darwin windows; do CGO_ENABLED=0 GOOS=$$os go vet ./... ./conformance/... ./examples/... || exit; done

lint: gen
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet $(PACKAGES)
	golangci-lint run $(PACKAGES)

bench:
	$(SINTER) run ./bench
