package matrix

import (
	"fmt"
	"strings"
	"time"
)

// A step is an action of a scenario, some time after the phase began.
type step struct {
	after  time.Duration
	action string
}

// An interruption gives its steps, and the expectations that must hold once the world is at rest.
type interruption struct {
	name string
	meet func(operation) (steps []step, end string)
}

// spell is how long a passing interruption lasts. It is longer than any batch here.
const spell = 6 * time.Minute

// unharmed holds if the workload never had more pods down than its budget allows.
const unharmed = "lowest-ready: {api: 3}"

func sized(least, nodes, most int) string {
	return fmt.Sprintf("size: %d/%d/%d, nodes: %[2]d", least, nodes, most)
}

func all(expectations ...string) string { return strings.Join(expectations, ", ") }

func either(choices ...string) string { return "any-of: [{" + strings.Join(choices, "}, {") + "}]" }

// finished is the end of an operation that nothing disturbed.
func (op operation) finished() string { return all(op.done, sized(1, op.leaves, 6)) }

// reverted is the end of one that left no trace.
func (op operation) reverted() string { return all(op.undone, sized(1, op.starts, 6)) }

func (op operation) cuts() bool { return op.leaves < op.starts }

var interruptions = []interruption{
	{"pause", func(op operation) ([]step, string) {
		return []step{{0, put("paused", "on")}, {spell, put("paused", "off")}}, all(op.finished(), unharmed)
	}},
	{"raise", func(op operation) ([]step, string) {
		return []step{{0, put("max", "9")}, {time.Second, put("min", "7")}}, all(op.done, sized(7, 7, 9), unharmed)
	}},
	{"cut", func(op operation) ([]step, string) {
		return []step{{0, put("desired", "=1")}}, all(op.done, sized(1, 1, 6), unharmed)
	}},
	{"outside write", func(op operation) ([]step, string) {
		// EKS refuses the call while a group is busy. If it took the call, an oracle holds min to it.
		ends := either(sized(2, op.leaves, 6), sized(1, op.leaves, 6))
		return []step{{0, "resize: {group: " + web + ", min: 2, max: 6}"}}, all(op.done, ends, unharmed)
	}},
	{"autoscaler", func(op operation) ([]step, string) {
		nodes := fmt.Sprintf("nodes: %d", op.leaves+1)
		switch {
		case op.cuts(): // The edit names an exact size, and whichever comes later wins.
			nodes = fmt.Sprintf("nodes: %d to %d", op.leaves, op.starts+1)
		case op.name == "update": // EKS leaves its surge if the group grows during its scale-down.
			nodes = fmt.Sprintf("nodes: %d to %d", op.leaves+1, op.leaves+3)
		}
		return []step{{0, "autoscaler: {group: " + web + ", add: 1}"}}, all(op.done, nodes, unharmed)
	}},
	{"alarm", func(op operation) ([]step, string) {
		steps := []step{{0, "alarm: {name: web-5xx, state: ALARM}"}}
		switch {
		case op.cuts():
			return steps, all(op.finished(), unharmed)
		case op.name == "update": // The surplus stays, or goes in EKS's own scale-down, which heeds no budget.
			return steps, all(op.done, either(op.finished(), all("nodes: 3 to 4", unharmed, "notices: Drain Blocked")))
		}
		undone := all(op.launchesFormer(), sized(1, op.starts, 6), "notices: Update Failed")
		held := all(op.reverted(), "replacements: 0, updates: 0")
		return steps, all(either(op.finished(), undone, held), unharmed)
	}},
	{"rollback", func(op operation) ([]step, string) {
		return []step{{0, op.takeBack()}}, all(op.reverted(), unharmed)
	}},
	{"deleted parameters", func(op operation) ([]step, string) {
		names := []string{name(op.setting)}
		for _, p := range op.parameters() {
			names = append(names, name(p[0]))
		}
		steps := []step{{0, "delete: [" + all(names...) + "]"}}
		switch {
		case op.cuts():
			return steps, all(fmt.Sprintf("nodes: %d to %d", op.leaves, op.starts), unharmed)
		case op.name == "update":
			return steps, either(all(op.finished(), unharmed), all(op.finished(), "notices: Shrink Skipped"))
		}
		return steps, all(either(op.finished(), all(op.launchesFormer(), sized(1, op.starts, 6))), unharmed)
	}},
	{"lost cluster", func(op operation) ([]step, string) {
		steps := []step{{0, "access: {cluster: prod, state: unreachable}"}, {spell, "access: {cluster: prod, state: granted}"}}
		// Nodes that can't be drained stay, and hold the next try until a person or the autoscaler decides.
		told := either("notices: Drain Blocked", "notices: [Update Failed, Update Blocked]")
		return steps, all(unharmed, either(op.finished(), all(fmt.Sprintf("nodes: %d to 4", op.leaves), told)))
	}},
	{"crash", func(op operation) ([]step, string) {
		// Every function dies after its next call, and then the execution does too.
		steps := []step{{0, "faults: {crash: 1}"}, {20 * time.Second, "abort: {group: " + web + "}"}, {21 * time.Second, "faults: {}"}}
		return steps, op.finished()
	}},
}
