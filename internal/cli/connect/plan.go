package connect

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/machine"
	"github.com/nodetend/nodetend/internal/settings"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// settleWithin is how long a new access entry is given to work. AWS says that it may take several seconds.
// https://docs.aws.amazon.com/eks/latest/userguide/creating-access-entries.html
const settleWithin = time.Minute

// planConnect does all that it can, even where it won't finish, so that the least is left to a person.
// A cluster that was not named keeps a drain=off of its own.
func planConnect(f facts, named bool) Plan {
	p, drain := newPlan(f), f.drainAt(f.scope())
	if !named && says(drain, "off") {
		p.Skipped = true
		p.note("its defaults have drain=off. To connect it, name it")
		return p
	}
	if f.err != nil {
		p.leave(task(nil, "%v", f.err))
		return p
	}
	mayGetIn := p.planEntry()
	p.planObjects()

	works := f.tried.Result == machine.Accepted
	mayWork := mayGetIn && f.tried.Cause != machine.Unreachable && f.triedErr == nil
	switch {
	case works && len(p.Steps) == 0 && says(drain, "on"):
		p.conclude(f.tried, nil)
	case works, mayWork:
		p.add(Step{Verb: Try}, "the drain function %s", f.function)
		p.planWrite(drain)
	default:
		p.conclude(f.tried, f.triedErr)
	}
	for _, other := range settings.Outranking(f.root, f.drainOn(), f.parameters) {
		p.note("%s is %s, and wins over the cluster's defaults", other.Name, phrase.Quote(other.Value))
	}
	return p
}

func (p *Plan) planWrite(present settings.Parameter) {
	step := Step{Verb: Write, parameter: p.facts.drainOn().Name}
	switch {
	case present.Name == "":
		p.add(step, "%s = on, if the try succeeds", step.parameter)
	case !says(present, "on"):
		p.add(step, "%s = on in place of %s, if the try succeeds", step.parameter, phrase.Quote(present.Value))
	}
}

// planEntry reports whether the cluster may know the role once the steps are done. It changes no entry that someone else made.
func (p *Plan) planEntry() bool {
	f, group := p.facts, p.facts.manifest.group
	unknown := f.tried.Cause == machine.Unauthorized
	wanted := entry{role: f.role, groups: []string{group}, ours: true}
	switch {
	case f.cluster.ConfigMapOnly:
		p.doubt(f.byHand.allowEntries(),
			"the cluster's authentication mode is CONFIG_MAP, which takes no access entries. A change of mode can't be undone")
		return !unknown
	case f.entriesErr != nil:
		p.doubt(f.byHand.entry(Create, wanted), "could not read the access entries: %v", f.entriesErr)
		return !unknown
	}
	at := slices.IndexFunc(f.entries, func(e entry) bool { return e.role == f.role })
	if at < 0 {
		p.add(Step{Verb: Create, entry: &wanted}, "an access entry in the Kubernetes group %s for %s", group, f.role)
		return true
	}
	found := f.entries[at]
	hasGroup := slices.Contains(found.groups, group)
	// An entry holds the id of the role that it was made for, which no call shows.
	// https://docs.aws.amazon.com/eks/latest/APIReference/API_AccessEntry.html
	stale := unknown && f.now.Sub(found.created) > settleWithin
	found.groups = append(found.without(group), group)
	switch {
	case stale && found.onlyOurs(group):
		p.add(Step{Verb: Replace, entry: &found}, "the access entry for %s, which stopped working, as it does when a role is recreated", f.role)
	case stale:
		p.doubt(f.byHand.entry(Replace, found), "the access entry for %s does not work, as happens when a role is recreated. "+
			"Someone else made it or added to it, so create it again where it is managed, with any access policies", f.role)
		return false
	case !hasGroup && found.ours:
		p.add(Step{Verb: Update, entry: &found}, "the access entry for %s, adding the Kubernetes group %s", f.role, group)
	case !hasGroup:
		p.doubt(f.byHand.entry(Update, found), "the access entry for %s lacks the Kubernetes group %s. "+
			"Someone else made it, so add the group where it is managed", f.role, group)
	}
	return true
}

func (p *Plan) planObjects() {
	f := p.facts
	if f.liveErr != nil {
		p.doubt(f.byHand.applyManifest(),
			"could not apply the RBAC manifest, because %v. It takes a cluster administrator who can reach the endpoint", f.liveErr)
		return
	}
	for _, wanted := range f.manifest.objects {
		live, exists := f.live[wanted.title()]
		switch {
		case !exists:
			p.add(Step{Verb: Create, object: &wanted}, "%s: %s", wanted.title(), wanted.grants())
		case live.RoleRef != wanted.RoleRef:
			p.doubt(f.byHand.kubectl("delete", resourceOf(live), live.Name),
				"%s binds the role %s, and Kubernetes lets nobody change that", live.title(), live.RoleRef.Name)
		default:
			p.planUpdate(live, wanted)
		}
	}
}

// planUpdate adds what is missing. It takes a rule away only from an object of ours that nobody else uses,
// since another stack may run a release that needs the rule.
func (p *Plan) planUpdate(live, wanted object) {
	missing, surplus := wanted.beyond(live), live.beyond(wanted)
	var changes []string
	if missing.grants() != "" {
		changes = append(changes, "It gains: "+missing.grants()+".")
	}
	live.Subjects = slices.Concat(live.Subjects, missing.Subjects)
	ownsAlone := live.ours() && p.facts.entriesErr == nil && len(p.facts.sharers()) == 0
	switch {
	case len(surplus.Rules) == 0:
		live.Rules = wanted.Rules
	case ownsAlone:
		live.Rules, changes = wanted.Rules, append(changes, "It loses: "+surplus.grants()+".")
	default:
		live.Rules = slices.Concat(live.Rules, missing.Rules)
		p.note("%s keeps rights that this release does not need, since others may: %s", live.title(), surplus.grants())
	}
	if len(changes) == 0 {
		return
	}
	p.add(Step{Verb: Update, object: &live}, "%s. %s", live.title(), phrase.Sentences(changes...))
	if !live.ours() {
		p.note("connect did not create %s. If Terraform or GitOps manages it, update it there too", live.title())
	}
}

func (p *Plan) doubt(commands []string, format string, args ...any) {
	p.doubts = append(p.doubts, task(commands, format, args...))
}

// conclude goes by the drain function's answer, since it may have been let in by other means.
func (p *Plan) conclude(tried machine.Outcome, err error) {
	if tried.Result == machine.Accepted {
		if p.facts.liveErr != nil {
			p.note("the drain function has all that it needs. The RBAC objects were not compared with the manifest, because %v", p.facts.liveErr)
		}
		return
	}
	p.Left = append(p.Left, p.doubts...)
	switch {
	case err != nil:
		p.leave(task(nil, "could not try the drain function: %v", err))
	case tried.Cause == machine.Unreachable:
		p.leave(task(p.facts.byHand.joinVPC(), "%s", tried.Message))
	case len(p.doubts) > 0:
	case tried.Cause == machine.Unauthorized:
		p.leave(task(nil, "the cluster does not accept the new access entry yet, after %s", phrase.Span(settleWithin)))
	default:
		p.leave(task(nil, "the drain function's try failed: %s", tried.Message))
	}
}
