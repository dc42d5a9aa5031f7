package main

import (
	"encoding/binary"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambda"

	"github.com/nodetend/nodetend/internal/handler"
)

// onSimulatedTime is compiled into the functions that the benchmarks run in a simulated world.
// It has a handler read the time from a file, which the benchmark keeps up to date.
func onSimulatedTime(build func(handler.Runtime) lambda.Handler) func(handler.Runtime) lambda.Handler {
	clock, err := os.Open(os.Getenv("SIMULATED_CLOCK"))
	if err != nil {
		panic(err)
	}
	return func(rt handler.Runtime) lambda.Handler {
		rt.Now = func() time.Time {
			var now [8]byte
			if _, err := clock.ReadAt(now[:], 0); err != nil {
				panic(err)
			}
			return time.Unix(0, int64(binary.BigEndian.Uint64(now[:]))).UTC()
		}
		return build(rt)
	}
}
