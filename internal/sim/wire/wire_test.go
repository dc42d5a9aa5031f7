package wire_test

import (
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials"
	awsssm "github.com/aws/aws-sdk-go-v2/service/ssm"

	"github.com/nodetend/nodetend/internal/sim/engine"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

func newNetwork(t *testing.T) (*wire.Network, *ssm.Service) {
	t.Helper()
	n := wire.New(simtest.Engine(t))
	store := ssm.New(n, func(wire.Event) {})
	n.Register(store)
	return n, store
}

func put(t *testing.T, client *awsssm.Client) string {
	t.Helper()
	in := &awsssm.PutParameterInput{Name: new("/a"), Value: new("1"), Type: "String", Overwrite: new(true)}
	_, err := client.PutParameter(t.Context(), in)
	return simtest.Code(err)
}

func TestAFunctionsCall(t *testing.T) {
	type outcome struct {
		Answer            string
		Attempts, Denials int
		Written           bool
	}
	refuse := func(wire.Caller, *wire.Call) *wire.Error { return wire.Errorf("TooManyUpdates", "busy") }
	for name, c := range map[string]struct {
		faults      wire.Faults
		allowed     string
		want        outcome
		least, most time.Duration
	}{
		"succeeds":  {wire.Faults{}, "ssm:Put*", outcome{"", 1, 0, true}, wire.Latency, wire.Latency},
		"is denied": {wire.Faults{}, "ssm:Get*", outcome{"AccessDeniedException", 1, 1, false}, wire.Latency, wire.Latency},
		"is throttled": {
			wire.Faults{Throttle: 1}, "*", outcome{"ThrottlingException", 3, 0, false}, 4 * wire.Latency, 3*time.Second + 3*wire.Latency,
		},
		"is refused": {wire.Faults{Refuse: refuse}, "*", outcome{"TooManyUpdates", 1, 0, false}, wire.Latency, wire.Latency},
		"crashes":    {wire.Faults{Crash: 1}, "*", outcome{"unanswered", 1, 0, true}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			n, store := newNetwork(t)
			n.Faults = c.faults
			got := outcome{Answer: "unanswered"}
			n.Observe(func(x wire.Exchange) {
				got.Attempts++
				if x.Denied {
					got.Denials++
				}
			})
			var took time.Duration
			n.Engine().Go(func() {
				got.Answer = put(t, awsssm.NewFromConfig(n.Config()))
				took = n.Engine().Now().Sub(simtest.Start)
			}).Value = wire.Identity{
				Caller: wire.Caller{Function: "f"},
				Role:   iam.Policy{{Action: iam.Strings{c.allowed}, Resource: iam.Strings{"*"}}},
			}
			simtest.Must(t, n.Engine().RunFor(time.Minute))

			_, got.Written = store.Get("/a")
			simtest.Equal(t, "outcome", got, c.want)
			if took < c.least || took > c.most {
				t.Errorf("it took %v of virtual time, want %v to %v", took, c.least, c.most)
			}
		})
	}
}

func TestTheRateLimitHoldsEverySecond(t *testing.T) {
	n, _ := newNetwork(t)
	n.Faults.Rate = 3
	accepted := map[int]int{}
	n.Observe(func(x wire.Exchange) {
		if x.Err == nil {
			accepted[x.Time.Second()]++
		}
	})
	client := awsssm.NewFromConfig(n.Config(), func(o *awsssm.Options) { o.RetryMaxAttempts = 1 })
	n.Engine().Go(func() {
		for range 40 {
			put(t, client)
		}
	}).Value = wire.Identity{Caller: wire.Caller{Function: "f"}}
	simtest.Must(t, n.Engine().RunFor(time.Minute))
	simtest.Equal(t, "calls by second", accepted, map[int]int{0: 3, 1: 3})
}

func TestShortPagesLoseNothing(t *testing.T) {
	n, _ := newNetwork(t)
	n.Faults.ShortPages = 0.8
	items := []int{1, 2, 3, 4, 5, 6, 7}
	var got []int
	tokens, empty := map[string]bool{}, false
	for token := ""; !tokens[token]; {
		tokens[token] = true
		var page []int
		page, token, _ = wire.Page(n, items, token, 2)
		got, empty = append(got, page...), empty || len(page) == 0
	}
	simtest.Equal(t, "items", got, items)
	simtest.Equal(t, "an empty page", empty, true)
	_, _, ok := wire.Page(n, items, "other", 2)
	simtest.Equal(t, "a foreign token is taken", ok, false)
}

func TestAnUnimplementedCallEndsTheRun(t *testing.T) {
	n, _ := newNetwork(t)
	_, err := awsssm.NewFromConfig(n.Config()).ListDocuments(t.Context(), nil)
	simtest.Equal(t, "code", simtest.Code(err), "NotImplemented")
	simtest.Mentions(t, n.Engine().Err(), "ssm:ListDocuments")
}

func TestOutsidersAreServedWithoutFaults(t *testing.T) {
	n, _ := newNetwork(t)
	n.Faults = wire.Faults{Throttle: 1, Crash: 1}
	server := httptest.NewServer(n.Handler(new(sync.Mutex)))
	defer server.Close()
	client := awsssm.New(awsssm.Options{
		Region: wire.Region, BaseEndpoint: &server.URL, Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	})

	simtest.Equal(t, "put", put(t, client), "")
	_, err := client.ListDocuments(t.Context(), nil)
	simtest.Equal(t, "an unimplemented call", simtest.Code(err), "NotImplemented")
	simtest.Must(t, n.Engine().Err())
}

func BenchmarkCall(b *testing.B) {
	n := wire.New(engine.New(simtest.Start, 1))
	store := ssm.New(n, func(wire.Event) {})
	n.Register(store)
	store.Publish("/aws/service/ami", "ami-1", simtest.Start)
	client := awsssm.NewFromConfig(n.Config())
	for b.Loop() {
		if _, err := client.GetParameter(b.Context(), &awsssm.GetParameterInput{Name: new("/aws/service/ami")}); err != nil {
			b.Fatal(err)
		}
	}
}
