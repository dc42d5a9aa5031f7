package observe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud/alarms"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/release"
	"github.com/nodetend/nodetend/internal/rules"
	"github.com/nodetend/nodetend/internal/rules/turn"
	"github.com/nodetend/nodetend/internal/settings"
)

// Decide runs the rules, reading each fact that they ask for.
func (l *Look) Decide(ctx context.Context, s rules.Snapshot) (rules.Action, error) {
	return l.decide(ctx, s)
}

// Glance is Decide for a caller that only wants to know whether there is work. It stops
// at a question that arises only from work, and leaves that in the Action.
func (l *Look) Glance(ctx context.Context, s rules.Snapshot) (rules.Action, error) {
	return l.decide(ctx, s, turn.AboutUpdate, turn.AboutUpdates, turn.AboutActivities)
}

func (l *Look) decide(ctx context.Context, s rules.Snapshot, stopAt ...turn.Subject) (rules.Action, error) {
	for {
		action := rules.Next(s)
		q := action.Question
		if q == nil || slices.Contains(stopAt, q.About) {
			return action, nil
		}
		if _, answered := s.Facts[*q]; answered {
			return action, fmt.Errorf("the answer about %s has the wrong type", q.About)
		}
		answer, err := l.facts.get(*q, func() (any, error) { return l.answer(ctx, s, *q) })
		if err != nil {
			return action, err
		}
		s.Facts[*q] = answer
	}
}

func (l *Look) answer(ctx context.Context, s rules.Snapshot, q turn.Question) (any, error) {
	switch q.About {
	case turn.AboutTable:
		if l.Store == nil {
			return l.Now().Add(-time.Minute), nil // as if the stack had just been deployed
		}
		return l.Store.Created(ctx)
	case turn.AboutUpdate:
		name, id, _ := strings.Cut(q.Name, "/")
		return l.EKS.Update(ctx, s.Ref.Cluster, name, id)
	case turn.AboutUpdates:
		return l.unseen(ctx, s, q.Name)
	case turn.AboutActivities:
		if q.Since == 0 {
			return l.ASG.Activities(ctx, q.Name, time.Time{})
		}
		return l.ASG.Activities(ctx, q.Name, time.Unix(q.Since, 0))
	case turn.AboutRefresh:
		return l.ASG.Refreshing(ctx, q.Name)
	case turn.AboutPointer:
		return l.Params.Pointer(ctx, q.Channel)
	case turn.AboutReleases:
		fleet, err := l.Fleet(ctx)
		return fleet.History(q.Channel), err
	case turn.AboutBlocks:
		fleet, err := l.Fleet(ctx)
		return fleet.Blocks, err
	case turn.AboutFallback:
		fleet, err := l.Fleet(ctx)
		return fleet.Fallback, err
	case turn.AboutAlarm:
		return l.alarm(ctx, q.Name)
	case turn.AboutAlarmHistory:
		return l.Alarms.History(ctx, q.Name, time.Unix(q.Since, 0))
	case turn.AboutSettings:
		return l.Settings(ctx, q.Ref)
	case turn.AboutPeer:
		return l.peer(ctx, q.Ref)
	case turn.AboutLaunch:
		return l.EC2.Launch(ctx, q.Template)
	case turn.AboutImage:
		return l.EC2.Image(ctx, q.Name)
	case turn.AboutType:
		return l.EC2.Architectures(ctx, q.Name)
	case turn.AboutClaims:
		return l.claims(ctx, q.Ref.Cluster, q.Name)
	case turn.AboutSlots:
		return l.slots(ctx, q.Name)
	}
	return nil, fmt.Errorf("there is no way to read %s", q.About)
}

func (l *Look) unseen(ctx context.Context, s rules.Snapshot, name string) (unseen turn.Unseen, err error) {
	const mostPerLook = 100
	unseen.Listed, err = l.EKS.UpdateIDs(ctx, s.Ref.Cluster, name)
	if err != nil {
		return unseen, err
	}
	ids := slices.DeleteFunc(slices.Clone(unseen.Listed), s.State.Updates.Lists)
	unseen.More = len(ids) > mostPerLook
	for _, id := range ids[:min(len(ids), mostPerLook)] {
		update, err := l.EKS.Update(ctx, s.Ref.Cluster, name, id)
		if err != nil {
			return unseen, err
		}
		unseen.Updates = append(unseen.Updates, update)
	}
	return unseen, nil
}

// alarm fills its call up with the other alarms that the look is likely to be asked about.
func (l *Look) alarm(ctx context.Context, name string) (group.Alarm, error) {
	if state, known := l.alarms[name]; known {
		return state, nil
	}
	names := []string{name}
	for _, owner := range slices.SortedFunc(maps.Keys(l.parameters), group.Ref.Compare) {
		for _, other := range settings.Resolve(l.Root, owner, l.parameters[owner].value).Alarms {
			if _, known := l.alarms[other]; !known && len(names) < alarms.NamesPerCall && !slices.Contains(names, other) {
				names = append(names, other)
			}
		}
	}
	states, err := l.Alarms.States(ctx, names)
	if err != nil {
		return group.Alarm{}, err
	}
	for _, name := range names {
		l.alarms[name] = states[name]
	}
	return states[name], nil
}

func (l *Look) peer(ctx context.Context, ref group.Ref) (turn.Peer, error) {
	record, err := l.Record(ctx, ref)
	if err != nil {
		return turn.Peer{}, err
	}
	peer := turn.Peer{Record: record.State.Baseline}
	if run := record.State.Rollout.Run; run != nil {
		peer.Updating = run.At
	}
	nodegroups, err := l.named(ctx, ref)
	for _, nodegroup := range nodegroups {
		if nodegroup.SettingsName() == ref.Name {
			peer.Exists, peer.Channel = true, release.ChannelOf(nodegroup)
			if nodegroup.Status != group.Deleting {
				peer.Releases = append(peer.Releases, nodegroup.Release)
			}
		}
	}
	return peer, err
}

// slots counts our own updates from the table, where they stand before EKS knows of
// them, and other people's from EKS.
func (l *Look) slots(ctx context.Context, cluster string) (turn.Slots, error) {
	records, err := l.clusterRecords(ctx, cluster)
	if err != nil {
		return turn.Slots{}, err
	}
	slots := turn.Slots{Claims: records.Claims[cluster]}
	for ref, record := range records.Groups {
		if ref.Cluster == cluster && record.State.Rollout.Run != nil {
			slots.Holders = append(slots.Holders, ref.Name)
		}
	}
	names, err := l.listing(ctx, cluster)
	if err != nil {
		return slots, err
	}
	for _, name := range names {
		nodegroup, err := l.Nodegroup(ctx, cluster, name)
		if err != nil {
			return slots, err
		}
		// A size edit of ours makes a group UPDATING too, for some seconds.
		ref := group.Ref{Cluster: cluster, Name: nodegroup.SettingsName()}
		if nodegroup.Status == group.Updating && records.Groups[ref].State.Edits.Sending == nil {
			slots.Holders = append(slots.Holders, ref.Name)
		}
	}
	slices.Sort(slots.Holders)
	slots.Holders = slices.Compact(slots.Holders)
	return slots, nil
}
