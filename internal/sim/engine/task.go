package engine

import (
	"iter"
	"time"
)

// Task is a coroutine: ordinary sequential code that gives way to other work
// whenever it sleeps.
type Task struct {
	// Value belongs to whoever started the task. It lets the code that a task
	// calls tell on whose behalf it runs.
	Value any

	engine *Engine
	next   func() (struct{}, bool)
	stop   func()
	yield  func(struct{}) bool
	wake   *Timer
	killed bool
}

// unwind is the panic that takes a killed task off its stack.
type unwind struct{}

// Go schedules f to start now as a task.
func (e *Engine) Go(f func()) *Task {
	t := &Task{engine: e}
	t.next, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (unwind{}) {
				panic(r)
			}
		}()
		t.yield = yield
		f()
	})
	e.tasks[t] = struct{}{}
	t.wake = e.After(0, t.resume)
	return t
}

// Current returns the running task, or nil outside any task.
func (e *Engine) Current() *Task { return e.current }

// Sleep suspends the running task for d. It does not return if the task is
// killed, so deferred code in a killed task gets no further than its first sleep.
func (e *Engine) Sleep(d time.Duration) {
	t := e.current
	if t == nil {
		panic("engine: Sleep outside a task")
	}
	if !t.killed {
		t.wake = e.After(d, t.resume)
		t.yield(struct{}{})
	}
	if t.killed {
		panic(unwind{})
	}
}

// Close kills the tasks that are left, which frees their goroutines.
func (e *Engine) Close() {
	for t := range e.tasks {
		t.Kill()
	}
}

// Kill ends the task where it stands. Called by the task itself, it does not return.
func (t *Task) Kill() {
	e := t.engine
	t.killed = true
	t.wake.Stop()
	delete(e.tasks, t)
	if e.current == t {
		panic(unwind{})
	}
	killer := e.current
	e.current = t
	t.stop()
	e.current = killer
}

// Killed reports whether Kill was called.
func (t *Task) Killed() bool { return t.killed }

func (t *Task) resume() {
	e := t.engine
	e.current = t
	if _, asleep := t.next(); !asleep {
		delete(e.tasks, t)
	}
	e.current = nil
}
