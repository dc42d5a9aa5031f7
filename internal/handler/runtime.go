// Package handler holds what the Lambda handlers share: their runtime and the names
// of their errors. Each handler is a package below it.
package handler

import (
	"log/slog"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/nodetend/nodetend/internal/cloud/metrics"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// Runtime is everything that a handler takes from outside. Lambda supplies one
// and the simulator another.
type Runtime struct {
	AWS    aws.Config
	Getenv func(string) string
	Now    func() time.Time
	Log    *slog.Logger
	// Kubernetes, if set, carries the calls to a cluster's API in place of a TLS connection.
	Kubernetes http.RoundTripper
}

// Root is the Parameter Store path that holds the settings.
func (rt Runtime) Root() string { return rt.Getenv("NODETEND_ROOT") }

// Table is the name of the stack's table.
func (rt Runtime) Table() string { return rt.Getenv("NODETEND_TABLE") }

// StateMachine is the ARN of the stack's state machine.
func (rt Runtime) StateMachine() string { return rt.Getenv("NODETEND_STATE_MACHINE") }

// Sender is the stack as its notices name it, with its topics.
func (rt Runtime) Sender() notice.Sender {
	return notice.Sender{
		Root: rt.Root(), Site: rt.Site(), Topic: rt.Getenv("NODETEND_TOPIC"),
		ChatTopic: rt.Getenv("NODETEND_CHAT_TOPIC"), ChatAll: rt.Getenv("NODETEND_CHAT") == "all",
	}
}

// Site is the stack's name among the sites of a hub, or "".
func (rt Runtime) Site() string { return rt.Getenv("NODETEND_SITE") }

// Hub is the ARN of the hub's table, or "".
func (rt Runtime) Hub() string { return rt.Getenv("NODETEND_HUB") }

// Metrics writes the stack's metrics.
func (rt Runtime) Metrics() metrics.Writer {
	return metrics.New(rt.Log, rt.Now, rt.Getenv("NODETEND_STACK"), rt.Getenv("NODETEND_CLUSTER_METRICS") == "true")
}

// Sweeps is how often the schedule sweeps the fleet, and at how many calls a second.
type Sweeps struct {
	Every time.Duration
	Rate  int
}

// Sweeps reads the stack's parameters for the sweep. CloudFormation has checked that they are whole numbers.
func (rt Runtime) Sweeps() Sweeps {
	number := func(name string) int {
		n, _ := strconv.Atoi(rt.Getenv(name))
		return max(n, 1)
	}
	return Sweeps{Every: time.Duration(number("NODETEND_SWEEP_MINUTES")) * time.Minute, Rate: number("NODETEND_SWEEP_RATE")}
}

// Rights are what the stack's Allow parameters grant.
func (rt Runtime) Rights() group.Rights {
	allowed := func(name string) bool { return rt.Getenv("NODETEND_ALLOW_"+name) == "true" }
	return group.Rights{LaunchTemplates: allowed("LAUNCH_TEMPLATES"), SelfManaged: allowed("SELF_MANAGED"), Replace: allowed("REPLACE")}
}

// Start runs a handler on Lambda, and never returns.
func Start(build func(Runtime) lambda.Handler) {
	log := lambdacontext.NewLogger()
	cfg, err := loadConfig()
	if err != nil {
		log.Error("cannot load the AWS configuration", "error", err)
		os.Exit(1)
	}
	lambda.Start(build(Runtime{AWS: cfg, Getenv: os.Getenv, Now: time.Now, Log: log}))
}
