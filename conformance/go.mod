module github.com/sinter-go/sinter/conformance

go 1.26

require github.com/sinter-go/sinter v0.0.0

replace github.com/sinter-go/sinter => ../

tool github.com/sinter-go/sinter/cmd/sinter
