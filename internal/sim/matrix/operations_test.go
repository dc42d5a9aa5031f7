package matrix

import (
	"cmp"
	"fmt"

	"github.com/nodetend/nodetend/internal/sim/eks"
)

const (
	web                    = "prod/web"
	oldRelease, newRelease = "1.33.8-20260115", "1.33.8-20260304"
	// tidy is how every cell must end.
	tidy = "cordoned: 0, protected: 0, ready: {api: 4}"
)

// An operation is one way of changing the nodes of a group whose min is 1 and whose max is 6.
type operation struct {
	name string
	// group holds the keys of a self-managed group or a pair, and settings its parameters besides the common ones.
	group    string
	settings [][2]string
	// Writing target to the setting starts the operation, and writing former takes it back. With no former, deleting it does.
	setting, target, former string
	// done and undone are the expectations that tell the two apart.
	done, undone string
	// The group starts with some nodes, and is left with others.
	starts, leaves int
	phases         []phase
}

var batches = []phase{{"surging", surged, 1}, {"draining", drained, 1}, {"removing", lowered, 1}, {"in the last batch", surged, 2}}

var operations = []operation{
	{
		name: "update", setting: "release", target: newRelease, former: oldRelease, starts: 2, leaves: 2,
		done: "release: " + newRelease, undone: "release: " + oldRelease,
		phases: []phase{
			{"surging", entered(eks.ScaleUp), 1},
			{"upgrading", entered(eks.Upgrade), 1},
			{"draining the surplus", drained, 1},
			{"shrunk", lowered, 1},
			{"ended", entered(eks.End), 1},
		},
	},
	{
		name: "recycle", setting: "instance-type", target: "m6i.large", former: "m5.large", starts: 2, leaves: 2,
		group: "self-managed: true, real-name: prod-web, launch-template: with-type", settings: [][2]string{{"asg", "prod-web"}},
		done: "instance-type: m6i.large, launches: m6i.large", undone: "instance-type: m5.large, launches: m5.large",
		phases: batches,
	},
	{
		name: "replacement", setting: "instance-type", target: "m6i.large", former: "m5.large", starts: 2, leaves: 2,
		settings: [][2]string{{"strategy", "replace"}},
		done:     "instance-type: m6i.large", undone: "instance-type: m5.large",
		phases: []phase{
			{"creating", became(eks.Creating), 1},
			{"draining", drained, 1},
			{"in the last batch", drained, 2},
			{"deleting", became(eks.Deleting), 1},
		},
	},
	{
		name: "switch", setting: "release", target: newRelease, former: oldRelease, starts: 2, leaves: 2,
		group: "release: " + oldRelease + ", standby: {}", settings: [][2]string{{"strategy", "pair"}},
		done: "release: " + newRelease, undone: "release: " + oldRelease,
		phases: []phase{
			{"updating the standby", entered(eks.Setup), 1},
			{"starting the standby", surged, 1},
			{"handing over", hidden, 2},
			{"draining", drained, 1},
			{"removing", lowered, 1},
			{"in the last batch", drained, 2},
			{"emptied", lowered, 2},
		},
	},
	{
		name: "restart", setting: "restart", target: "all", starts: 2, leaves: 2,
		done: "replaced: 2", undone: "release: " + oldRelease, phases: batches,
	},
	{
		name: "max-age", setting: "max-age", target: "30d", former: "off", starts: 2, leaves: 2,
		done: "replaced: 2", undone: "release: " + oldRelease, phases: batches,
	},
	{
		name: "scale-in", setting: "desired", target: "=2", former: "=4", starts: 4, leaves: 2,
		done: "release: " + oldRelease, undone: "release: " + oldRelease,
		phases: []phase{{"draining", drained, 1}, {"in the last batch", drained, 2}, {"removing", lowered, 1}},
	},
}

// parameters are the group's settings before the operation starts.
func (op operation) parameters() [][2]string {
	return append([][2]string{{"drain", "on"}, {"max-unavailable", "1"}, {"alarms", "web-5xx"}}, op.settings...)
}

// text is the operation's scenario, ending in its list of steps. EKS is quick here, since the time that nodetend waits costs the most.
func (op operation) text() string {
	text := fmt.Sprintf(`
stack: {AllowSelfManaged: true, AllowLaunchTemplates: true, AllowReplace: true}
eks: {surge-gap: 0s, launch: 30s, terminate: 20s, replace: 90s, create-group: 1m, delete-group: 1m}
groups: {%s: {size: 1/%d/6, zones: 1, %s}}
workloads: {api: {group: %[1]s, replicas: 4, budget: 1, startup: 10s, grace: 5s}}
parameters:
`, web, op.starts, cmp.Or(op.group, "release: "+oldRelease))
	for _, p := range op.parameters() {
		text += fmt.Sprintf("  %s: %q\n", name(p[0]), p[1])
	}
	return text + fmt.Sprintf("steps:\n  - {at: 1m, %s}\n", put(op.setting, op.target))
}

// takeBack is the action that withdraws the operation.
func (op operation) takeBack() string {
	if op.former == "" {
		return "delete: " + name(op.setting)
	}
	return put(op.setting, op.former)
}

// launchesFormer holds if the group's next node would be like its first ones.
func (op operation) launchesFormer() string {
	if op.setting == "instance-type" {
		return "launches: " + op.former
	}
	return "launches: " + oldRelease
}

func name(setting string) string { return "/nodetend/" + web + "/" + setting }

func put(setting, value string) string { return fmt.Sprintf("put: {%s: %q}", name(setting), value) }
