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

	a.printEnvironment(serve.Environment("http://"+listener.Addr().String()), s, flags.speed)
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

func (a *app) printEnvironment(environment []string, s *scenario.Scenario, speed float64) {
	var sites []string
	for name := range s.Sites.All() {
		sites = append(sites, name)
	}
	if !a.json {
		text := fmt.Sprintf("# Simulated AWS at %vx speed, until you press Ctrl-C. In another shell:\nexport %s\n",
			speed, strings.Join(environment, "\nexport "))
		if sites != nil {
			text += fmt.Sprintf("# That is the site %s. To choose one, set AWS_ACCESS_KEY_ID to its name: %s\n",
				sites[0], strings.Join(sites, ", "))
		}
		a.out.Styled(text + "\n")
		return
	}
	variables := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	line := map[string]any{"environment": variables}
	if sites != nil {
		line["sites"] = sites
	}
	a.out.JSONLine(line)
}
