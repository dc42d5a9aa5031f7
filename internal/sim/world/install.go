package world

import (
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/credentials"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

const stackName = "nodetend"

func (w *World) startClusters() (err error) {
	manifest := nodetend.RBAC
	if w.options.RBAC != nil {
		manifest = w.options.RBAC
	}
	w.EKS.OnCluster = w.newCluster
	w.Kubernetes, err = kubernetes.New(w.Network, manifest)
	return err
}

func (w *World) loadStack() error {
	template, parameters := nodetend.Template, map[string]string{}
	if w.options.Template != nil {
		template = w.options.Template
	}
	var err error
	if w.Stack, err = stack.LoadAt(w.Network.Home, template, stackName, parameters); err != nil {
		return fmt.Errorf("load the template: %w", err)
	}
	if _, ok := w.Stack.Parameters["NodeRoleArns"]; ok {
		parameters["NodeRoleArns"] = w.EC2.NodeRole() // as an operator would, unless the scenario says otherwise
	}
	if hub := w.company.hub; hub != nil {
		parameters["Site"], parameters["HubTableArn"] = w.SiteName(), hub.ARN()
	}
	for _, p := range w.scenario.Stack {
		parameters[p.Key] = string(p.Value)
	}
	if w.Stack, err = stack.LoadAt(w.Network.Home, template, stackName, parameters); err == nil {
		return nil
	}
	for _, p := range w.scenario.Stack {
		if strings.Contains(err.Error(), "parameter "+p.Key+" ") || strings.Contains(err.Error(), strconv.Quote(p.Key)) {
			return w.scenario.Errorf("stack."+p.Key, "%v", err)
		}
	}
	return w.scenario.Errorf("stack", "%v", err)
}

func (w *World) install() error {
	if w.options.Without {
		return nil
	}
	w.joinHub()
	for _, table := range w.tables() {
		w.DynamoDB.CreateTable(table)
	}
	for _, topic := range w.Stack.Topics {
		w.SNS.CreateTopic(topic.ARN)
	}
	for _, queue := range w.Stack.Queues {
		w.SQS.CreateQueue(queue)
		if err := w.Events.AddRules(queue.Rules, func(event []byte) { w.SQS.Send(queue.ARN, event) }); err != nil {
			return fmt.Errorf("deploy %s: %w", queue.LogicalID, err)
		}
	}
	// Each schedule draws its first time as it is deployed. A seed has always given the sweep its time before the poll.
	for _, function := range slices.Backward(w.Stack.Functions) {
		if err := w.deploy(function, ""); err != nil {
			return fmt.Errorf("deploy %s: %w", function.LogicalID, err)
		}
	}
	definition := nodetend.Definition
	if w.options.Definition != nil {
		definition = w.options.Definition
	}
	for _, machine := range w.Stack.Machines {
		if err := w.States.Deploy(machine, definition); err != nil {
			return fmt.Errorf("deploy %s: %w", machine.LogicalID, err)
		}
	}
	return w.installDrainStacks()
}

func (w *World) deploy(f stack.Function, vpc string) error {
	build, ok := handlers[f.LogicalID]
	if !ok {
		build = func(handler.Runtime) lambda.Handler {
			return lambda.NewHandler(func() error {
				err := wire.Unimplemented("a handler for %s", f.LogicalID)
				w.Engine.Fail(err)
				return err
			})
		}
	}
	rt := handler.Runtime{AWS: w.Network.Config(), Getenv: f.Getenv, Now: w.Engine.Now, Log: w.logger(f), Kubernetes: network{w, vpc, f}}
	if f.LogicalID == "DrainFunction" { // its token needs a signature, which would only slow the other functions down
		rt.AWS.Credentials = credentials.NewStaticCredentialsProvider("simulated", "simulated", "")
	}
	w.Lambda.Deploy(f, build(rt))
	return w.Events.Attach(f)
}

// logger stamps each line with virtual time.
func (w *World) logger(f stack.Function) *slog.Logger {
	if w.options.Log == nil {
		return slog.New(slog.DiscardHandler)
	}
	virtualTime := func(groups []string, a slog.Attr) slog.Attr {
		if len(groups) == 0 && a.Key == slog.TimeKey {
			return slog.Time(a.Key, w.Engine.Now())
		}
		return a
	}
	log := slog.New(slog.NewJSONHandler(w.options.Log, &slog.HandlerOptions{ReplaceAttr: virtualTime}))
	return log.With("function", w.qualify(f.LogicalID))
}

// tables returns the tables that exist.
func (w *World) tables() []stack.Table {
	if w.options.Without {
		return nil
	}
	return w.Stack.Tables
}
