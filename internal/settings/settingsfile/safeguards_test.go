package settingsfile

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

func TestOnlyAPersonLiftsASafeguard(t *testing.T) {
	const pin = "release=1.33.8-20260115"
	for _, test := range []struct{ was, web, writes, command string }{
		{"web/paused=on", "{paused: off}", "", "nodetend set prod/web paused=off"},
		{"web/paused=on", "{paused: updates}", "", "nodetend set prod/web paused=updates"},
		{"web/paused=yes please", "{paused: off}", "", "nodetend set prod/web paused=off"},
		{"web/paused=off", "{}", "paused=", ""},
		{"paused=on", "{}", "", "aws ssm delete-parameter --name /nodetend/prod/paused"},
		{"web/" + pin, "{release: latest}", "", "nodetend set prod/web release=latest"},
		{"web/" + pin, "{}", "", "nodetend unset prod/web release"},
		{"web/" + pin, "{release: 1.33.8-20260304}", "release=1.33.8-20260304", ""},
		{"web/release=golden-7", "{release: off}", "", "nodetend set prod/web release=off"},
		{"web/deny=20260304,20260305", "{deny: 20260304}", "", "nodetend set prod/web deny=20260304"},
		{"web/deny=20260304", "{deny: []}", "", "nodetend set prod/web deny=none"},
		{"web/deny=20260304", "{deny: 1.33.8-20260304}", "", "nodetend set prod/web deny=1.33.8-20260304"},
		{"web/deny=1.33.8-20260304", "{deny: v20260304}", "deny=v20260304", ""},
		{"web/deny=20260304, 20260305", "{deny: [20260306, 20260305, 20260304]}", "deny=20260306,20260305,20260304", ""},
		{"web/deny=20260304, the bad one", "{deny: 20260305}", "", "nodetend set prod/web deny=20260305"},
		{"web/deny=none", "{}", "deny=", ""},
		{"web/rollback=golden-1", "{}", "", "nodetend unset prod/web rollback"},
		{
			"web/rollback=image:gold", "{rollback: [golden-10, 20260304]}", "rollback=image:gold,golden-10,20260304",
			"nodetend set prod/web rollback=golden-10,20260304",
		},
	} {
		file := mustRead(t, "clusters: {prod: {groups: {web: "+test.web+"}}}")
		changes, kept := file.Diff(root, stored("prod/"+test.was), Prune{Settings: true})
		var command string
		for _, c := range kept {
			command += c.Command
		}
		if writes := strings.TrimPrefix(summary(changes), "prod/web/"); writes != test.writes || command != test.command {
			t.Errorf("%s with %s: it writes %q, and leaves %q to a person", test.was, test.web, writes, command)
		}
	}
}

func TestOnlyTheFilesOwnPinGetsANewException(t *testing.T) {
	before := stored("prod/_defaults/release=1.33.8-20260115")
	for defaults, want := range map[string]string{
		"{}": "", "{release: latest}": "", "{release: 1.33.8-20260115}": "prod/web/release=latest",
	} {
		file := mustRead(t, "clusters: {prod: {defaults: "+defaults+", groups: {web: {release: latest}}}}")
		if changes, _ := file.Diff(root, before, Prune{}); summary(changes) != want {
			t.Errorf("%s: got %q, want %q", defaults, summary(changes), want)
		}
	}
}

func TestNoMomentOfAnApplyLacksASafeguardThatWasThere(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 1))
		before := randomParameters(r)
		file, _ := Of(root, randomParameters(r))
		for _, level := range web.Levels() {
			if file.Levels[level] == nil {
				file.Levels[level] = map[settings.Name]Value{}
			}
		}
		changes, _ := file.Diff(root, before, Prune{Settings: seed%2 == 0})
		start := newTree(root, before)
		moment := start
		for _, c := range slices.Concat(Order(root, before, changes, map[group.Ref]group.Sizes{})...) {
			moment = moment.after(c)
			was, now := start.settings(c.Level), moment.settings(c.Level)
			unpaused := rank(pause(now), "on", "updates", "off") > rank(pause(was), "on", "updates", "off")
			unpinned := was.Owns(settings.Release) && was.Pinned() && now.Release != was.Release
			if unpaused || unpinned || !hasAll(now.Deny, was.Deny) {
				t.Fatalf("seed %d: %+v lifts a safeguard of %v", seed, c, before)
			}
		}
	}
}
