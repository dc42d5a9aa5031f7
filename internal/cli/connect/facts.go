package connect

import (
	"slices"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

// facts are all that a plan for one cluster rests on.
type facts struct {
	name, root string
	manifest   manifest
	byHand     commands
	now        time.Time
	// err is why the cluster can't be planned for at all.
	err error

	cluster eks.Cluster
	// parameters are those that reach any of the cluster's groups.
	parameters []settings.Parameter
	defaults   settings.Settings
	records    map[group.Ref]store.Record

	// function drains this cluster, with role. ownRoles has that of the stack's own function too.
	function, role string
	ownRoles       []string

	// entries has only the role's, unless the plan depends on the others.
	entries    []entry
	entriesErr error
	// live has the manifest's objects as they are in the cluster, by title.
	live    map[string]object
	liveErr error

	// tried is the drain function's answer, which only connect asks for.
	tried    machine.Outcome
	triedErr error
	// marked are the nodes that a drain has not put back, which only an undo asks for.
	marked []string
}

func (f facts) scope() group.Ref { return group.ClusterScope(f.name) }

// drainOn is the parameter that connect writes.
func (f facts) drainOn() settings.Parameter {
	return settings.Parameter{Name: settings.ParameterName(f.root, f.scope(), settings.Drain), Value: "on"}
}

// drainAt returns a level's own drain parameter. Its Name is empty if there is none.
func (f facts) drainAt(level group.Ref) settings.Parameter {
	name := settings.ParameterName(f.root, level, settings.Drain)
	at := slices.IndexFunc(f.parameters, func(p settings.Parameter) bool { return p.Name == name })
	if at < 0 {
		return settings.Parameter{}
	}
	return f.parameters[at]
}

func says(p settings.Parameter, value string) bool {
	return p.Name != "" && settings.Same(settings.Drain, p.Value, value)
}

// sharers are the others who get their rights from the manifest's objects, such as another stack's drain function.
func (f facts) sharers() []string {
	var others []string
	for _, e := range f.entries {
		thisStacks := e.ours || slices.Contains(f.ownRoles, e.role)
		if !thisStacks && slices.Contains(e.groups, f.manifest.group) {
			others = append(others, e.role)
		}
	}
	for _, wanted := range f.manifest.objects {
		for _, subject := range f.live[wanted.title()].beyond(wanted).Subjects {
			others = append(others, object{Subjects: []rbacv1.Subject{subject}}.grants())
		}
	}
	return others
}

// hasSurplus reports whether an object of ours has rules that the manifest lacks.
func (f facts) hasSurplus() bool {
	return slices.ContainsFunc(f.manifest.objects, func(wanted object) bool {
		live := f.live[wanted.title()]
		return live.ours() && len(live.beyond(wanted).Rules) > 0
	})
}
