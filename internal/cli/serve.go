package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/serve"
	"github.com/nodetend/nodetend/internal/sim/timeline"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// maxSpeed is an hour a second.
const maxSpeed = 3600

// serveWorld runs the scenario behind an endpoint until ctx ends.
func (f simulateFlags) serveWorld(ctx context.Context, s *scenario.Scenario, out io.Writer) error {
	if !(f.speed > 0 && f.speed <= maxSpeed) {
		return fmt.Errorf("--speed is %v; expected more than 0 and at most %d", f.speed, maxSpeed)
	}
	listener, err := serve.Listen(ctx, f.serve)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	server, err := serve.New(s, world.Options{Without: f.without})
	if err != nil {
		return err
	}
	defer server.Close()

	environment := serve.Environment("http://" + listener.Addr().String())
	if f.json {
		return f.serveJSON(environment, out, server, func() error {
			return server.Run(ctx, listener, f.speed, func([]report.Moment) error { return nil })
		})
	}
	_, err = fmt.Fprintf(out, "# Simulated AWS at %vx speed, until you press Ctrl-C. In another shell:\nexport %s\n\n",
		f.speed, strings.Join(environment, "\nexport "))
	if err != nil {
		return err
	}
	live := timeline.NewLive(s, width(out))
	return server.Run(ctx, listener, f.speed, func(moments []report.Moment) error {
		if more := live.More(moments); more != "" {
			return printStyled(out, more)
		}
		return nil
	})
}

// serveJSON prints the environment at once, and the report when the run is stopped.
func (simulateFlags) serveJSON(environment []string, out io.Writer, server *serve.Server, run func() error) error {
	variables := map[string]string{}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		variables[name] = value
	}
	if err := printJSON(out, map[string]any{"environment": variables}); err != nil {
		return err
	}
	if err := run(); err != nil {
		return err
	}
	return printJSON(out, server.Report())
}
