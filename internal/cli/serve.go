package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/timeline"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// maxSpeed is an hour a second.
const maxSpeed = 3600

// serve runs the scenario behind an endpoint until a signal comes. With --json it prints the
// environment at once and the report at the end, each as one line.
func (a *app) serve(ctx context.Context, flags simulateFlags, s *scenario.Scenario) error {
	if !(flags.speed > 0 && flags.speed <= maxSpeed) {
		return fmt.Errorf("--speed is %v: expected more than 0 and at most %d", flags.speed, maxSpeed)
	}
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	listener, err := serve.Listen(ctx, flags.serve)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	server, err := serve.New(s, world.Options{Without: flags.without})
	if err != nil {
		return err
	}
	defer server.Close()

	a.printEnvironment(serve.Environment("http://"+listener.Addr().String()), flags.speed)
	live := timeline.NewLive(s, a.out.Width)
	err = server.Run(ctx, listener, flags.speed, func(moments []report.Moment) error {
		if !a.json {
			a.out.Styled(live.More(moments))
		}
		return a.out.Err()
	})
	if err == nil && a.json {
		a.out.JSONLine(server.Report())
	}
	return err
}

func (a *app) printEnvironment(environment []string, speed float64) {
	if !a.json {
		a.out.Styled(fmt.Sprintf("# Simulated AWS at %vx speed, until you press Ctrl-C. In another shell:\nexport %s\n\n",
			speed, strings.Join(environment, "\nexport ")))
		return
	}
	variables := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	a.out.JSONLine(map[string]any{"environment": variables})
}
