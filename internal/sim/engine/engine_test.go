package engine_test

import (
	"errors"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestTheSeedOrdersSimultaneousWork(t *testing.T) {
	order := func(seed uint64) (letters string) {
		e := engine.New(simtest.Start, seed)
		for _, letter := range "abcdefgh" {
			e.After(time.Second, func() { letters += string(letter) })
		}
		simtest.Must(t, e.RunFor(time.Second))
		return letters
	}
	first := order(1)
	simtest.Equal(t, "the same seed", order(1), first)
	if order(2) == first {
		t.Errorf("two seeds both gave %q", first)
	}
}

func TestTasksInterleaveAndKilledOnesGoNoFurther(t *testing.T) {
	e := simtest.Engine(t)
	var log []string
	tick := func(name string, every time.Duration) *engine.Task {
		return e.Go(func() {
			defer func() {
				e.Sleep(0)
				log = append(log, name+" cleaned up")
			}()
			for range 2 {
				e.Sleep(every)
				log = append(log, name+e.Now().Format(" 05"))
			}
		})
	}
	tick("a", 2*time.Second)
	e.After(5*time.Second, tick("b", 3*time.Second).Kill)
	e.After(time.Second, func() { log = append(log, "stopped") }).Stop()

	simtest.Must(t, e.RunFor(time.Minute))
	simtest.Equal(t, "log", log, []string{"a 02", "b 03", "a 04", "a cleaned up"})
	simtest.Equal(t, "clock", e.Now(), simtest.Start.Add(time.Minute))
}

func TestAFailureStopsTheClock(t *testing.T) {
	e := simtest.Engine(t)
	e.After(time.Second, func() { e.Fail(errors.New("first")); e.Fail(errors.New("second")) })
	e.After(time.Minute, func() { t.Error("work ran after the failure") })
	simtest.Mentions(t, e.RunFor(time.Hour), "first")
	simtest.Equal(t, "clock", e.Now(), simtest.Start.Add(time.Second))
}
