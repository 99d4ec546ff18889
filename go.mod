module github.com/sinter-go/sinter

go 1.26.0

require (
	github.com/ebitengine/purego v0.11.0
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/mod v0.43.0
	golang.org/x/sys v0.50.0
	golang.org/x/tools v0.53.0
)

require golang.org/x/sync v0.25.0 // indirect
