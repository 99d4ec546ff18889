# Every module in go.work. The generated files of the last three are not committed.
MODULES  := . conformance examples bench
PACKAGES := $(patsubst %,./%/...,$(MODULES))
SINTER   := go run ./cmd/sinter
SEED     ?= 1
# About a minute of random programs on every device; docs/testing.md has the longer campaigns.
PROGRAMS ?= 25
# What depends on the C compiler or the machine is tested on the processor alone.
ON_CPU   := SINTER_TEST_DEVICES=go,cpu
# The seed of the sample that sends each case to only one of opencl and cuda. SAMPLE= tests everything on both.
SAMPLE   ?= $(SEED)
# What is built again for other platforms and compilers.
PORTED   ?= ./conformance

# The packages that make test leaves to test-long, and the tests of the command that it leaves.
LONG     := /bench|/examples|/conformance/(direct|endurance|generated|hopper|library|members|nested|programs|random)
LONG_CMD := TestInstalling|TestTheTutorial|TestTheDocsCommandsRun
# Those that test-long leaves out in turn.
OMITTED  ?= ^$$
LISTED    = $$(go list $(PACKAGES) | grep $(1) -E '$(LONG)' | grep -v -E '$(OMITTED)')

.PHONY: test test-long gen test-mpi test-members test-platforms test-arm64 test-race test-clang test-386 vet-elsewhere lint bench gpu-bundle

# Vetting is left to lint, because random programs may well say something twice.
test: gen
	@go run ./internal/runtime/devicetest/report
	SINTER_TEST_SAMPLE=$(SAMPLE) go test -vet=off -timeout 30m -skip '$(LONG_CMD)' $(call LISTED,-v)

test-long: gen
	SINTER_TEST_SAMPLE=$(SAMPLE) go test -vet=off -timeout 30m $(call LISTED)
	go test -vet=off -run '$(LONG_CMD)' -skip '$(OMITTED)' ./cmd/sinter
	$(ON_CPU) CGO_ENABLED=0 go test -vet=off -short $(PORTED) ./conformance/language ./examples/cg
	CGO_ENABLED=0 go test -vet=off -run 'TestKept|TestGoPanics' ./conformance/residency
	@if $(SINTER) devices | grep -q 'avx2 SIMD'; then \
		echo "this processor has no AVX-512: running that code with stand-ins for its intrinsics"; \
		$(ON_CPU) CGO_CFLAGS="-DSINTER_EMULATE -I$(CURDIR)/conformance/testdata" go test -short -tags sinter_emulate $(PORTED) ./conformance/lanes; \
	fi

gen:
	go run ./conformance/random write -seed $(SEED) -programs $(PROGRAMS) conformance/generated
	$(SINTER) gen ./conformance/... ./examples/... ./bench/...

# The conformance suite on devices with several members. test-mpi is a sample, and test-members takes half an hour.
# The settings give PoCL and the CUDA test driver three devices, and let Open MPI run in a container.
SUITE := $(patsubst %,./conformance/%,. blocks ensembles generated hazards lanes language/... library locality narrow nested programs/... residency stencils) ./examples/...
test-mpi test-members: export POCL_DEVICES = pthread pthread pthread
test-mpi test-members: export SINTER_TEST_CUDA_DEVICES = 3
OPENMPI := mpiexec.openmpi --allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader
ON_RANKS = SINTER_TEST_DEVICES=mpi+cpu go test -vet=off -p 1 -exec "$(1) -n $(2)"

test-mpi: gen
	SINTER_TEST_DEVICES=cuda:0,1 go test -vet=off -count 3 -run Recursion/phases ./conformance/nested
	$(call ON_RANKS,mpiexec.mpich,2) -short ./conformance ./conformance/generated
	$(call ON_RANKS,$(OPENMPI),3) -short ./conformance ./conformance/generated

test-members: gen
	for group in opencl:0,1 opencl:0,1,2 opencl:0,0 cuda:0,1,2; do SINTER_TEST_DEVICES=$$group go test -vet=off -timeout 30m $(SUITE) ./conformance/endurance ./conformance/members || exit; done
	SINTER_TEST_DEVICES=cuda:0,1 go test -race -short ./conformance/members
	for n in 1 2 3 4; do $(call ON_RANKS,mpiexec.mpich,$$n) $(SUITE) && $(call ON_RANKS,$(OPENMPI),$$n) $(SUITE) || exit; done

# Needs x86-64 Linux with clang, aarch64-linux-gnu-gcc and qemu-aarch64.
test-platforms: test-arm64 test-race test-clang test-386 vet-elsewhere

test-arm64: gen
	$(ON_CPU) GOARCH=arm64 CGO_ENABLED=1 CC=aarch64-linux-gnu-gcc go test -short -exec "qemu-aarch64 -L /usr/aarch64-linux-gnu" $(PORTED) ./conformance/lanes

# The race detector does not look into C, so that need not be optimised.
test-race: export CC = $(CURDIR)/.ci/unoptimised
test-race: gen
	$(ON_CPU) go test -race -short . ./rt/... $(patsubst %,./internal/runtime/%,cpu gpu launch memory pool spread) ./conformance
	SINTER_TEST_DEVICES=cuda go test -race ./conformance/residency
	SINTER_TEST_DEVICES=cuda go test -race -short -run Goroutines ./conformance
	go test -race -short ./conformance/endurance

test-clang: gen
	$(ON_CPU) CC=clang go test -short $(PORTED)

test-386: gen
	$(ON_CPU) GOARCH=386 go test $(sort $(PORTED) ./conformance/hazards)

vet-elsewhere: gen
	for os in darwin windows; do CGO_ENABLED=0 GOOS=$$os go vet ./... $(PORTED) ./examples/cg || exit; done
	go vet -tags sinter_nodrivers ./...

lint: gen
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "not formatted: $$unformatted"; exit 1; }
	go vet $(PACKAGES)
	golangci-lint run $(PACKAGES)

bench:
	$(SINTER) run ./bench

# For a Linux machine with a GPU and nvcc, and no Go: unpack it and run gpu-bundle/run.
BUNDLED := conformance conformance/residency conformance/generated conformance/hazards conformance/library conformance/nested conformance/ensembles internal/runtime/cuda examples/cg examples/histogram examples/matmul examples/md
gpu-bundle: gen
	rm -rf gpu-bundle && mkdir gpu-bundle
	for p in $(BUNDLED); do CGO_ENABLED=0 go test -vet=off -c -trimpath -ldflags='-s -w' -o gpu-bundle/$$(basename $$p).test ./$$p || exit; done
	CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o gpu-bundle/ ./bench ./cmd/sinter
	for p in xslookup multipole relax pagerank; do CGO_ENABLED=0 GOFLAGS=-ldflags=-s gpu-bundle/sinter build -accelerator -o gpu-bundle/$$p ./examples/$$p || exit; done
	gzip gpu-bundle/*
	cp bench/gpu-ensembles.sh gpu-bundle/ensembles
	cp bench/gpu-run.sh gpu-bundle/run
	tar -czf gpu-bundle.tar.gz gpu-bundle
	@test $$(du -sk gpu-bundle | cut -f1) -lt 58000 || { echo "the bundle has outgrown 60 MB"; exit 1; }
