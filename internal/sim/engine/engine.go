// Package engine is the simulator's clock and scheduler. Time is virtual, one
// piece of work runs at a time, and a seed decides the order of simultaneous
// work, so a run can be repeated exactly.
package engine

import (
	"container/heap"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"time"
)

// Engine runs scheduled work in virtual time. It is not safe for concurrent use.
type Engine struct {
	now     time.Time
	rand    *rand.Rand
	agenda  agenda
	current *Task
	tasks   map[*Task]struct{}
	err     error
	counts  map[string]uint64 // of the ids of each kind, if they are numbered
}

// New returns an engine whose clock reads start.
func New(start time.Time, seed uint64) *Engine {
	return &Engine{
		now:   start.UTC(),
		rand:  rand.New(rand.NewPCG(seed, 0)),
		tasks: map[*Task]struct{}{},
	}
}

// Now returns the virtual time.
func (e *Engine) Now() time.Time { return e.now }

// Rand returns the source of every random choice in the run.
func (e *Engine) Rand() *rand.Rand { return e.rand }

// Chance reports true in the given share of calls, from 0 to 1.
func (e *Engine) Chance(share float64) bool {
	return share > 0 && e.rand.Float64() < share
}

// NumberIDs makes the ids of resources depend only on how many of their kind came before, and not on other random choices.
func (e *Engine) NumberIDs() { e.counts = map[string]uint64{} }

// ID returns the bits for the id of a new resource of that kind.
func (e *Engine) ID(kind string) uint64 {
	if e.counts == nil {
		return e.rand.Uint64()
	}
	e.counts[kind]++
	return uint64(crc32.ChecksumIEEE([]byte(kind)))<<32 | e.counts[kind]
}

// UUID returns a seeded identifier in the form of a version 4 UUID.
func (e *Engine) UUID() string { return uuid(e.rand.Uint64(), e.rand.Uint64()) }

// UUIDOf is UUID for a new resource of that kind.
func (e *Engine) UUIDOf(kind string) string { return uuid(e.ID(kind), e.ID(kind)) }

func uuid(a, b uint64) string {
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>52, b&(1<<48-1))
}

// After schedules f to run once d has passed. Work due at the same instant
// runs in a seeded order, not in the order in which it was scheduled.
func (e *Engine) After(d time.Duration, f func()) *Timer {
	return e.At(e.now.Add(d), f)
}

// At schedules f for the time t, or for now if t has passed.
func (e *Engine) At(t time.Time, f func()) *Timer {
	if t.Before(e.now) {
		t = e.now
	}
	timer := &Timer{due: t, rank: e.rand.Uint64(), run: f}
	heap.Push(&e.agenda, timer)
	return timer
}

// RunUntil does all work due up to and including t and leaves the clock at t.
// It stops at the first failure and returns it.
func (e *Engine) RunUntil(t time.Time) error {
	for e.err == nil && len(e.agenda) > 0 && !e.agenda[0].due.After(t) {
		timer := heap.Pop(&e.agenda).(*Timer)
		if timer.run != nil {
			e.now = timer.due
			timer.run()
		}
	}
	if e.err == nil && t.After(e.now) {
		e.now = t.UTC()
	}
	return e.err
}

// RunFor is RunUntil for a time d from now.
func (e *Engine) RunFor(d time.Duration) error { return e.RunUntil(e.now.Add(d)) }

// Fail ends the run because the simulator cannot give a truthful answer.
// Only the first failure is kept.
func (e *Engine) Fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// Err returns the failure that ended the run, if any.
func (e *Engine) Err() error { return e.err }

// Timer is a piece of scheduled work.
type Timer struct {
	due  time.Time
	rank uint64
	run  func()
}

// Stop cancels the work if it has not run. A nil Timer may be stopped.
func (t *Timer) Stop() {
	if t != nil {
		t.run = nil
	}
}

// agenda is a heap of timers, the next due first.
type agenda []*Timer

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(*Timer)) }

func (a agenda) Less(i, j int) bool {
	if order := a[i].due.Compare(a[j].due); order != 0 {
		return order < 0
	}
	return a[i].rank < a[j].rank
}

func (a *agenda) Pop() any {
	last := len(*a) - 1
	timer := (*a)[last]
	(*a)[last] = nil
	*a = (*a)[:last]
	return timer
}
