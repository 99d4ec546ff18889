module github.com/sinter-go/sinter

go 1.26
