package connect

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/store"
)

const role, binding = "the ClusterRole nodetend", "the ClusterRoleBinding nodetend"

var (
	secrets = rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, Verbs: []string{"get"}}
	web     = group.Ref{Cluster: "prod", Name: "web"}
)

// connected is a cluster as connect leaves it.
func connected(t *testing.T) facts {
	m, err := readManifest(nodetend.RBAC)
	if err != nil {
		t.Fatal(err)
	}
	f := facts{
		name: "prod", root: "/nodetend", manifest: m, now: time.Unix(3600, 0), role: "drain", ownRoles: []string{"drain"},
		entries: []entry{{role: "drain", groups: []string{m.group}, created: time.Unix(0, 0), ours: true}},
		live:    map[string]object{}, tried: machine.Outcome{Result: machine.Accepted},
	}
	f.parameters = []settings.Parameter{f.drainOn()}
	for _, o := range m.objects {
		f.live[o.title()] = o
	}
	return f
}

func (f *facts) edit(title string, change func(*object)) {
	o := f.live[title]
	change(&o)
	f.live[title] = o
}

func (f *facts) refuse(cause machine.Cause) {
	f.tried = machine.Outcome{Result: machine.Refused, Cause: cause}
}

func (f *facts) share() {
	f.entries = append(f.entries, entry{role: "another stack's", groups: []string{f.manifest.group}})
}

// brief lists the steps, and then says whether anything is left.
func brief(p Plan) string {
	var parts []string
	for _, s := range p.Steps {
		parts = append(parts, string(s.Verb)+" "+s.Title())
	}
	if len(p.Left) > 0 {
		parts = append(parts, "left")
	}
	return strings.NewReplacer(" the drain function", "", "the ", "", " nodetend", "", "/nodetend/prod/_defaults/", "", "access ", "").
		Replace(strings.Join(parts, ", "))
}

func TestPlans(t *testing.T) {
	const undoAll, keepObjects = "delete drain, delete entry, delete ClusterRoleBinding, delete ClusterRole", "delete drain, delete entry"
	const keepEntry = "delete drain, update entry, delete ClusterRoleBinding, delete ClusterRole"
	const notTheEntry = "delete drain, delete ClusterRoleBinding, delete ClusterRole"
	for name, test := range map[string]struct {
		change        func(*facts)
		connect, undo string
	}{
		"as it was left":    {func(*facts) {}, "", undoAll},
		"a recreated role":  {func(f *facts) { f.refuse(machine.Unauthorized) }, "replace entry, try", undoAll},
		"a young entry":     {func(f *facts) { f.refuse(machine.Unauthorized); f.entries[0].created = f.now }, "try", undoAll},
		"a policy, no work": {func(f *facts) { f.refuse(machine.Unauthorized); f.entries[0].hasPolicies = true }, "left", keepEntry},
		"Terraform's entry": {func(f *facts) { f.entries[0].ours = false }, "", notTheEntry},
		"Terraform's entry, without the group": {
			func(f *facts) { f.refuse(""); f.entries[0].ours, f.entries[0].groups = false, nil }, "try", notTheEntry,
		},
		"an earlier installation's entry": {
			func(f *facts) { f.refuse(machine.Unauthorized); f.entries[0].role = "earlier" }, "create entry, try", undoAll,
		},
		"another stack": {(*facts).share, "", keepObjects},
		"another subject": {func(f *facts) {
			f.edit(binding, func(o *object) {
				o.Subjects = append(slices.Clone(o.Subjects), rbacv1.Subject{Kind: "User", Name: "ci"})
			})
		}, "", keepObjects},
		"a binding to another role": {func(f *facts) {
			f.edit(binding, func(o *object) { o.Labels, o.RoleRef.Name, o.Subjects = nil, "cluster-admin", nil })
		}, "", "delete drain, delete entry, delete ClusterRole"},
		"entries that can't be read": {func(f *facts) { f.entries, f.entriesErr = nil, errors.New("denied") }, "", "left"},
		"no route for the function":  {func(f *facts) { f.refuse(machine.Unreachable) }, "left", undoAll},
		"a cordon":                   {func(f *facts) { f.marked = []string{"a"} }, "", "left"},
		"a cordon in the table": {func(f *facts) {
			var record store.Record
			record.State.Removal.Cordoned = true
			f.parameters, f.records = nil, map[group.Ref]store.Record{web: record}
		}, "try, write drain", "left"},
		"state that can't be read": {func(f *facts) { f.records = map[group.Ref]store.Record{web: {Err: errors.New("format 9")}} }, "", "left"},
		"the fleet's drain, turned off here": {func(f *facts) {
			f.parameters = []settings.Parameter{{Name: "/nodetend/_defaults/drain", Value: "on"}, {Name: f.drainOn().Name, Value: " Off"}}
		}, "try, write drain", "delete entry, delete ClusterRoleBinding, delete ClusterRole"},
	} {
		f := connected(t)
		test.change(&f)
		got := []string{brief(planConnect(f, true)), brief(planUndo(f))}
		if diff := cmp.Diff([]string{test.connect, test.undo}, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestAnUpdateTakesNoRightFromOthers(t *testing.T) {
	for name, test := range map[string]struct {
		change       func(*facts)
		keepsSecrets bool
	}{
		"ours":                 {func(*facts) {}, false},
		"shared":               {(*facts).share, true},
		"not known if shared":  {func(f *facts) { f.entriesErr = errors.New("denied") }, true},
		"made by someone else": {func(f *facts) { f.edit(role, func(o *object) { o.Labels = nil }) }, true},
	} {
		f := connected(t)
		wanted := f.live[role]
		f.edit(role, func(o *object) { o.Rules = append([]rbacv1.PolicyRule{secrets}, o.Rules[1:]...) })
		test.change(&f)
		updated := *planConnect(f, true).Steps[0].object
		if missing := wanted.beyond(updated).grants(); missing != "" {
			t.Errorf("%s: the role still lacks %s", name, missing)
		}
		if surplus := updated.beyond(wanted).grants(); (surplus == "get secrets") != test.keepsSecrets {
			t.Errorf("%s: beyond the manifest the role has %q", name, surplus)
		}
		if updated.ours() != f.live[role].ours() {
			t.Errorf("%s: the update changed whose the role is", name)
		}
	}
}

func TestAnUndoDoesOnlyWhatWasAgreed(t *testing.T) {
	f := connected(t)
	f.share()
	agreed := planUndo(f)
	if got := brief(agreed.renewed(planUndo(connected(t)))); got != "left" {
		t.Errorf("once the other stack has gone, the plan is %q, want nothing done", got)
	}
}

func TestCommandsKeepEachWordWhole(t *testing.T) {
	c := commands{cluster: "prod", stack: "tend"}
	c.options.Profile = "Bob's $HOME"
	if got, want := c.nodetend("connect", "prod"), `nodetend connect prod --stack tend --profile 'Bob'\''s $HOME'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
