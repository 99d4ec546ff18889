package sinter

import "errors"

// ErrStale is returned, wrapped in a message that says what changed, by a twin whose function, or anything that
// it uses, was edited since sinter gen. The twin has then done nothing.
var ErrStale = errors.New("sinter: the generated code is stale")
