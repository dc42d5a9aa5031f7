package dispatch_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/sim/handlertest"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
)

// unheardEdit has an edit whose event was lost, so only an input that has the group read can apply it before the next sweep.
const unheardEdit = `
events: {lose: 1}
groups: {prod/web: {size: 1/1/2}}
steps: [{at: 90s, put: {/nodetend/prod/web/max: 5}}]`

func queued(body string) string {
	return `{"Records": [{"eventSource": "aws:sqs", "body": ` + strconv.Quote(body) + `}]}`
}

// invoke gives a function an input, and reports whether it was served and the edit applied.
func invoke(t *testing.T, function, input string) (served, applied bool) {
	t.Helper()
	a := handlertest.Start(t, unheardEdit)
	simtest.Must(t, a.RunUntil(2*time.Minute))
	i := slices.IndexFunc(a.Stack.Functions, func(f stack.Function) bool { return f.LogicalID == function+"Function" })
	a.Lambda.Invoke(a.Stack.Functions[i].Name, "", []byte(input), func(run lambda.Invocation) { served = run.Err == nil })
	applied = a.Run(3 * time.Minute).Groups["prod/web"].Size == "1/1/5"
	return served, applied
}

func TestAnUnknownInputIsAnErrorAndNoSweep(t *testing.T) {
	t.Parallel()
	for _, function := range []string{"Dispatch", "Sweep"} {
		for _, input := range []string{
			`{}`, `null`, `"Sweep"`, `{"Records": []}`, `{"source": "aws.s3"}`, `{"source": "nodetend", "detail-type": "Poll"}`,
			`{"group": "prod/web", "owner": "x"}`, queued(`{}`), queued(`{"kind": "other"}`), queued(`sweep`),
		} {
			served, applied := invoke(t, function, input)
			simtest.Equal(t, function+" with "+input, []bool{served, applied}, []bool{false, false})
		}
	}
}

func TestWhat917697aLeftOnItsWayIsServed(t *testing.T) {
	t.Parallel()
	const now = `"2026-03-02T09:02:00Z"`
	for input, function := range map[string]string{
		`{"source": "nodetend", "detail-type": "Sweep"}`:                                        "Dispatch",
		`{"group": "prod/_defaults", "owner": "t", "next": "Hand over", "wakeAt": ` + now + `}`: "Dispatch",
		`{"group": "prod/_defaults", "owner": "t", "next": "Wake", "wakeAt": ` + now + `}`:      "Dispatch",
		queued(`{"ask": {"scope": "_defaults", "at": ` + now + `}}`):                            "Sweep",
		queued(`{"part": {"clusters": ["prod"], "began": ` + now + `, "due": ` + now + `}}`):    "Sweep",
	} {
		served, applied := invoke(t, function, input)
		simtest.Equal(t, function+" with "+input, []bool{served, applied}, []bool{true, true})
	}
}
