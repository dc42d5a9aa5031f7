package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/ec2"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/events"
	"github.com/nodetend/nodetend/internal/sim/invariant"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/lambda"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/states"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// journal is the record of what the stack did, as AWS saw it.
type journal struct {
	writes  []report.Write
	notices []report.Notice
	calls   map[string]int
	rates   map[string]*report.Rate
	atStart report.Usage

	denied      []string
	tokens      map[string]bool   // of the calls that were accepted
	wroteTo     map[string]string // the group, by execution
	shrink      *invariant.Shrink // made by the call being served
	blame       blame
	upgradedAt  *report.Seconds
	tablesLost  int
	disturbedAt report.Seconds // by the last step or fault
}

// payload is what the world reads of the state machine's data.
type payload struct{ Group, Next, Reason string }

func readPayload(data []byte) payload {
	var p payload
	_ = json.Unmarshal(data, &p) // a payload of another shape only has nothing to tell
	return p
}

func (w *World) watchStack() {
	w.journal = journal{calls: map[string]int{}, tokens: map[string]bool{}, wroteTo: map[string]string{}}
	w.journal.rates = map[string]*report.Rate{"ssm": {}, "eks": {}, "autoscaling": {}}
	w.Engine.At(w.scenario.Start.Time, func() { w.journal.atStart = w.totalUsage() })
	w.Network.Observe(w.called)
	w.Events.Observe(w.published)
	w.States.Observe(w.stepped)
	w.Lambda.Observe(w.invoked)
}

// note adds a moment to the timeline, and returns it for its reason to be added.
func (w *World) note(kind report.Kind, who string, g *group, format string, args ...any) *report.Moment {
	m := report.Moment{At: w.now(), Kind: kind, Who: who, Site: w.SiteName(), What: fmt.Sprintf(format, args...)}
	if g != nil {
		m.Group = w.qualify(g.name)
	}
	w.company.moments = append(w.company.moments, m)
	return &w.company.moments[len(w.company.moments)-1]
}

// noteRefusal tells of an outsider's call that AWS refused.
func (w *World) noteRefusal(g *group, err error) {
	if refusal := (*wire.Error)(nil); errors.As(err, &refusal) {
		w.note(report.Trouble, "AWS", g, "refuses: %s", refusal.Message)
	} else if err != nil {
		w.note(report.Trouble, "AWS", g, "refuses: %v", err)
	}
}

func (w *World) called(x wire.Exchange) {
	if x.Caller.Outsider() {
		return
	}
	if w.now() >= 0 {
		w.journal.calls[x.Call.Action]++
		if service, _, _ := strings.Cut(x.Call.Action, ":"); w.journal.rates[service] != nil {
			w.journal.rates[service].Count(w.now())
		}
	}
	if x.Denied {
		w.journal.denied = append(w.journal.denied, x.Caller.Function+" calls "+x.Call.Action)
	}
	if x.Injected || x.Crashed {
		w.journal.blame.strike(x)
		w.journal.disturbedAt = w.now()
	}
	switch in := x.Call.Input.(type) {
	case *eks.Request:
		if !strings.HasPrefix(x.Call.Action, "eks:Describe") && !strings.HasPrefix(x.Call.Action, "eks:List") {
			w.calledEKS(x, in)
		}
	case *ec2.Write:
		w.calledEC2(x, in)
	case *kubernetes.Request:
		if in.Denied {
			w.journal.denied = append(w.journal.denied, x.Caller.Function+" calls "+x.Call.Action)
		}
		w.recordClusterWrite(x, in)
		w.calledCluster(in)
	case *autoscaling.Write:
		w.calledAutoScaling(x, in.Group, scalingInput(in))
	case *autoscaling.TagWrite:
		w.calledAutoScaling(x, in.Group, report.WriteInput{Tags: strings.Join(in.Keys, " ")})
	}
}

func (w *World) calledEC2(x wire.Exchange, in *ec2.Write) {
	g, h := w.fleet.ofTemplate(in.Template)
	input := report.WriteInput{InstanceType: in.InstanceType, Image: in.Image}
	if g != nil && g.paired() {
		input.Nodegroup = h.realName
	}
	w.wrote(x, g, input, in.Token)
}

func (w *World) calledAutoScaling(x wire.Exchange, name string, input report.WriteInput) {
	var g *group
	if asg := w.AutoScaling.Group(name); asg != nil {
		g = w.fleet.ofASG(asg)
		if g.paired() {
			input.Nodegroup = g.halfOf(asg).realName
		}
	}
	w.wrote(x, g, input, "")
}

func (w *World) calledEKS(x wire.Exchange, in *eks.Request) {
	g, input, token := w.fleet.byRealName[in.Cluster+"/"+in.Nodegroup], eksInput(in), in.Config.Token+in.Version.Token
	version := in.Version.Kubernetes
	if c := in.Create; c != nil {
		g, token = cmp.Or(g, w.fleet.byRealName[in.Cluster+"/"+c.Tags["nodetend:replaces"]]), c.ClientRequestToken
		input, version = createInput(c), c.Version
	}
	if g != nil && g.current() != nil && version != g.current().Kubernetes {
		input.Kubernetes = version
	}
	if ng := w.EKS.Nodegroup(in.Cluster, in.Nodegroup); ng != nil && x.Call.Action == "eks:DeleteNodegroup" {
		token = ng.ARN // a second deletion does nothing more
	}
	ambiguous := g != nil && (g.paired() || len(g.replacements) > 0)
	if in.Create != nil || ambiguous {
		input.Nodegroup = in.Nodegroup
	}
	w.wrote(x, g, input, token)
}

func createInput(c *eks.CreateRequest) report.WriteInput {
	sizes := c.ScalingConfig
	input := report.WriteInput{
		Min: &sizes.MinSize, Desired: &sizes.DesiredSize, Max: &sizes.MaxSize,
		Release: c.ReleaseVersion, InstanceType: strings.Join(c.InstanceTypes, " "),
	}
	if c.LaunchTemplate != nil {
		input.TemplateVersion = c.LaunchTemplate.Version
	}
	return input
}

func eksInput(in *eks.Request) report.WriteInput {
	input := sizeInput(in.Config.Sizes)
	input.Release = in.Version.Release
	if t := in.Version.LaunchTemplate; t != nil {
		input.TemplateVersion = t.Version
	}
	if c := in.Config.Config; c != nil {
		input.MaxUnavailable, input.MaxUnavailablePercentage, input.Strategy = c.MaxUnavailable, c.MaxUnavailablePercentage, c.Strategy
	}
	return input
}

func scalingInput(in *autoscaling.Write) report.WriteInput {
	input := sizeInput(in.Sizes)
	if in.Source != nil {
		input.TemplateVersion = in.Source.Version
	}
	input.Instances = len(in.InstanceIDs)
	if input.Instances > 0 {
		input.Protected = &in.Protected
	}
	return input
}

func sizeInput(e autoscaling.Edit) report.WriteInput {
	return report.WriteInput{Min: e.Min, Desired: e.Desired, Max: e.Max}
}

func sizeEdit(in report.WriteInput) autoscaling.Edit {
	return autoscaling.Edit{Min: in.Min, Desired: in.Desired, Max: in.Max}
}

// wrote records one of nodetend's writes. The group is nil if AWS found none.
func (w *World) wrote(x wire.Exchange, g *group, input report.WriteInput, token string) {
	write := report.Write{At: w.now(), Call: x.Call.Action, Input: input}
	if g != nil {
		write.Group, write.Standby = g.name, g.halfNamed(input.Nodegroup) == g.standby
	}
	_, operation, _ := strings.Cut(x.Call.Action, ":")
	key := write.Group + " " + operation + " " + token
	switch {
	case x.Err != nil:
		write.Error = &x.Err.Code
		w.note(report.Trouble, "nodetend", g, "%s %v is refused with %s", operation, input, x.Err.Code).Why = x.Err.Message
	case token != "" && w.journal.tokens[key]:
		write.Repeat = true
		w.note(report.Look, "nodetend", g, "repeats %s; AWS has had that call and does nothing", operation)
	case g == nil:
		w.Engine.Fail(fmt.Errorf("%s changed something that belongs to none of the scenario's groups", x.Call.Action))
	default:
		w.journal.tokens[key], g.tally = true, tally{}
		m := w.note(report.Call, "nodetend", g, "%s %v", operation, input)
		m.Why, m.Routine, g.why = g.why, g.routine(input), ""
		w.recordWrite(g, x, input)
		w.guardSize(g, sizeEdit(input))
		w.noticeStaleNodes(g)
		w.followPair(g)
	}
	w.journal.writes = append(w.journal.writes, write)
}

// routine reports whether a short account can do without a write. Of a switch's sizes it needs the start, and the old half's end.
func (g *group) routine(in report.WriteInput) bool {
	r := g.switching()
	if r == nil || sizeEdit(in) == (autoscaling.Edit{}) {
		return in.Protected != nil || in.Tags != ""
	}
	if in.Desired == nil {
		return in.Max == nil
	}
	return in.Nodegroup == r.from.Name && *in.Desired > 0
}

func (w *World) published(e events.Envelope) {
	if e.Source != "nodetend" {
		return
	}
	var detail struct {
		Group, Code, Message string
		Phases               []report.Phase
		Change               json.RawMessage
	}
	if err := json.Unmarshal(e.Detail, &detail); err != nil {
		w.Engine.Fail(fmt.Errorf("read the notice %s: %w", e.Detail, err))
	}
	w.journal.notices = append(w.journal.notices, report.Notice{
		At: w.now(), Group: detail.Group, Type: e.DetailType, Code: detail.Code,
		Message: detail.Message, Phases: detail.Phases, Change: detail.Change,
	})
	text := detail.Message
	if !strings.HasPrefix(text, e.DetailType) {
		text = e.DetailType + ": " + text
	}
	g := w.fleet.byName[detail.Group]
	w.note(report.Told, "notice", g, "%s", text)
	if g != nil {
		g.toldAt = new(w.now())
		w.endRestart(g, detail.Change)
	}
}

func (w *World) stepped(s states.Step) {
	switch s.Kind {
	case states.StateEntered:
		w.abortOnEntry(s.Execution)
	case states.TaskSucceeded:
		if s.Execution.State == "Plan" {
			w.looked(s.Data)
		}
	case states.TaskDenied:
		if !w.namesNoDrainFunction(strings.Trim(string(s.Data), `"`)) {
			w.journal.denied = append(w.journal.denied, "the state machine invokes "+string(s.Data))
		}
	case states.ExecutionEnded:
		if e := s.Execution; e.Status == states.Failed || e.Status == states.TimedOut {
			w.note(report.Trouble, "nodetend", w.groupOf(e), "an execution fails with %s", e.Error).Why = e.Cause
		}
	default:
	}
}

func (w *World) groupOf(e states.Execution) *group {
	return w.fleet.byName[readPayload([]byte(e.Input)).Group]
}

// lastWord is how soon after a notice an execution may end without the timeline saying so.
const lastWord = report.Seconds(2 * time.Second)

// looked tells why nodetend waits. Its reason for acting is kept for the call itself.
func (w *World) looked(result []byte) {
	p := readPayload(result)
	g := w.fleet.byName[p.Group]
	switch {
	case g == nil:
	case strings.HasPrefix(p.Next, "Wait"):
		w.note(report.Look, "nodetend", g, "waits: %s", p.Reason)
	case p.Next == "Done":
		if g.toldAt == nil || w.now()-*g.toldAt > lastWord {
			w.note(report.Look, "nodetend", g, "is done: %s", p.Reason)
		}
	default:
		g.why = p.Reason
	}
}

func (w *World) invoked(run lambda.Invocation) {
	if run.Err != nil {
		w.journal.blame.failed(run)
		function := strings.TrimPrefix(run.Caller.Function, stackName+"-")
		m := w.note(report.Trouble, "nodetend", w.fleet.byName[readPayload(run.Input).Group], "%s fails with %s", function, run.Err.Type)
		if run.Err.Type != lambda.Crashed {
			m.Why = run.Err.Message
		}
	}
}
