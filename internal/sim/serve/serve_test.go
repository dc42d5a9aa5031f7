package serve

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/internal/sim/world"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAnEditIsAppliedPastTheScenariosEnd(t *testing.T) {
	server := must(New(must(scenario.Read(strings.NewReader("{run: 1m, groups: {prod/web: {size: 3/5/50}}}"))), world.Options{}))
	defer server.Close()
	if err := server.Advance(10 * time.Minute); err != nil {
		t.Fatal(err)
	}
	listener := must(Listen(t.Context(), "localhost:0"))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error)
	go func() {
		ended <- server.Run(ctx, listener, 600, func(moments []report.Moment) error {
			if slices.ContainsFunc(moments, func(m report.Moment) bool { return m.Kind == report.Told }) {
				stop()
			}
			return nil
		})
	}()

	keys := credentials.NewStaticCredentialsProvider("a", "b", "")
	cfg := aws.Config{Region: wire.Region, BaseEndpoint: new("http://" + listener.Addr().String()), Credentials: keys}
	if caller := must(sts.NewFromConfig(cfg).GetCallerIdentity(t.Context(), nil)); aws.ToString(caller.Account) != wire.Account {
		t.Errorf("the account is %q", aws.ToString(caller.Account))
	}
	edit := &ssm.PutParameterInput{Name: new("/nodetend/prod/web/min"), Value: new("7"), Type: "String"}
	must(ssm.NewFromConfig(cfg).PutParameter(t.Context(), edit))
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	size, first := server.Report().Groups["prod/web"].Size, server.Moments()[0].What
	if size != "7/7/50" || first != "put /nodetend/prod/web/min = 7" {
		t.Errorf("the group is %s, and the story begins %q", size, first)
	}
}

func TestListenRefusesAllButLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0", "127.0.0.1", "4566", ""} {
		if _, err := Listen(t.Context(), address); err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("%q: got %v", address, err)
		}
	}
}
