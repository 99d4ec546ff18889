package touches

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/sinter-go/sinter"
	"github.com/sinter-go/sinter/par"
)

var (
	field   []float64
	table   [8]float64
	calls   int
	byName  = map[string]int{}
	hook    func()
	results chan int
	lock    sync.Mutex
)

type matrix struct {
	columns []int32
	values  []float64
}

type celsius float64

func (celsius) String() string { return fmt.Sprint(field[0]) }

func report(it int, rr float64) { logf("%d %g\n", it, rr) }

func logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format, args...) }

func describe(m matrix) { fmt.Println(m.values[:cap(m.values)]) }

func count() { calls++; fmt.Println(calls) }

func countdown(n int) {
	if n > 0 {
		countdown(n - 1)
	}
}

func peek()         { fmt.Println(field[0]) }
func peekFurther()  { report(0, 0); peek() }
func peekAtTable()  { fmt.Println(table[0]) }
func peekByMethod() { logf("%v", celsius(1)) }
func peekByValue()  { sort.Search(1, func(int) bool { peek(); return true }) }
func runHook()      { hook() }
func send()         { results <- 1 }
func start()        { go report(0, 0) }
func wait()         { lock.Lock() }
func show[T any]()  { fmt.Println(*new(T)) }
func next(p *int32) { fmt.Println(*(*int32)(unsafe.Add(unsafe.Pointer(p), 4))) }
func callsATwin()   { fmt.Println(harmlessOn) }

func halve(x []int8) {
	defer report(0, 0) // touches: deferred | nothing
	for i := range par.N(len(x)) {
		x[i] /= 2
	}
}

//sinter:compile
func harmless(x, history []float64, k []int, m map[int]float64, a matrix, logger *log.Logger, it int, rr float64) error {
	var flag int32
	var text strings.Builder
	t := time.Now()                    // touches: nothing
	fmt.Printf("%d %g\n", it, rr)      // touches: nothing
	fmt.Fprintf(os.Stderr, "%v", x[0]) // touches: nothing
	logger.Println(time.Since(t), nil) // touches: nothing
	report(it, rr)                     // touches: nothing
	countdown(it)                      // touches: nothing
	show[int]()                        // touches: nothing
	m[k[it]] += x[0]                   // touches: nothing
	m[it] = m[k[0]]                    // touches: nothing
	_ = "step " + strconv.Itoa(it)     // touches: nothing
	_ = sinter.View3(x, it, it, it)    // touches: nothing
	_ = sinter.View2(x, it, it)        // touches: nothing
	for key := range m {               // touches: nothing
		k[0] += key
	}
	fmt.Println(x)                  // touches: len float64
	sort.Ints(k)                    // touches: len int
	_ = slices.Insert(x, 0, 1)      // touches: cap float64
	describe(a)                     // touches: cap int32 | cap float64
	history = append(history, x[0]) // touches: some float64 | some float64
	history = append(history, x...) // touches: len float64 | some float64 | some float64
	_ = atomic.LoadInt32(&flag)     // touches: 1 int32
	fmt.Fprint(&text, it)           // touches: 1 {pointer,slice}
	count()                         // touches: 1 int
	byName["a"]++                   // touches: 1 pointer
	cause := errors.New("cause")    // touches: nothing
	return fmt.Errorf("%w", cause)  // touches: nothing
}

//sinter:compile
func elements(names []string, bytes []byte, small []int8) {
	names[1] += "!"   // touches: 1 string
	_ = string(bytes) // touches: len uint8
	halve(small)      // touches: nothing
}

//sinter:compile
func postponed(x []float64, small []int8) (text string) {
	text += "!"              // touches: 1 string
	defer report(0, 0)       // touches: deferred | nothing
	defer fmt.Println(x)     // touches: deferred | anything
	defer clear(x)           // touches: deferred | anything
	defer halve(small)       // touches: deferred | anything
	defer func() { _ = x }() // touches: deferred | anything
	go report(0, 0)          // touches: anything
	return text
}

//sinter:compile
func open(x []float64, rows [][]float64, a *matrix, w io.Writer, err error, c chan int, f func(), wg *sync.WaitGroup, p *int32) {
	fmt.Println(rows)                                   // touches: anything
	_ = append(rows, x)                                 // touches: some slice | some slice
	fmt.Println(a)                                      // touches: anything
	fmt.Fprintln(w)                                     // touches: anything
	wrapped := fmt.Errorf("%w", err)                    // touches: anything
	fmt.Println(wrapped)                                // touches: anything
	fmt.Println(celsius(1))                             // touches: anything
	fmt.Println([1]struct{ C celsius }{})               // touches: anything
	sort.Slice(x, func(i, j int) bool { return i < j }) // touches: anything
	c <- 1                                              // touches: anything
	<-c                                                 // touches: anything
	f()                                                 // touches: anything
	wg.Wait()                                           // touches: anything
	_ = unsafe.Slice(p, 2)                              // touches: anything
	peek()                                              // touches: anything
	peekFurther()                                       // touches: anything
	peekAtTable()                                       // touches: anything
	peekByMethod()                                      // touches: anything
	peekByValue()                                       // touches: anything
	logf("%v", celsius(1))                              // touches: anything
	show[celsius]()                                     // touches: anything
	runHook()                                           // touches: anything
	send()                                              // touches: anything
	start()                                             // touches: anything
	wait()                                              // touches: anything
	next(p)                                             // touches: anything
	callsATwin()                                        // touches: anything
	panic(celsius(x[0]))                                // touches: anything
}
