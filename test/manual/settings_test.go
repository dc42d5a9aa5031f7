package manual_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nodetend/nodetend/internal/settings"
)

// sections are named by their first setting, so a new row of the table joins that of its neighbours.
var sections = map[settings.Name]struct{ title, see string }{
	settings.Min:     {"Sizes", "[size edits](how-it-works.md#size-edits) and [schedules](schedules.md)"},
	settings.Enroll:  {"Enrollment and drift", "[enrollment](#which-groups-are-looked-after) and [drift](how-it-works.md#drift)"},
	settings.Release: {"Which release, and when", "[rollouts](rollouts.md)"},
	settings.Alarms:  {"Alarms", "[watching an update](rollouts.md#watch-after-the-update)"},
	settings.Expedite: {"Security fixes, approval and Kubernetes", "[security fixes](rollouts.md#hurry-a-security-fix), " +
		"[approval](rollouts.md#ask-a-person-first) and [Kubernetes upgrades](rollouts.md#follow-the-control-plane)"},
	settings.Concurrency: {"How an update runs", "[faster updates](rollouts.md#update-faster) and [the shrink](how-it-works.md#the-shrink)"},
	settings.Drain:       {"Draining", "[draining](draining.md)"},
	settings.Image:       {"Types, images and self-managed groups", "[instance types](reshaping.md)"},
	settings.MaxAge:      {"New nodes with no new release", "[restarts and a maximum age](reshaping.md#new-nodes-with-no-new-release)"},
	settings.Paused:      {"Stopping and retrying", "[stopping a rollout](rollouts.md#stop-a-rollout) and [`retry`](commands.md#retry)"},
}

var levels = map[settings.Levels]string{
	settings.AnyLevel: "any", settings.GroupOnly: "group only", settings.DefaultsOnly: "`_defaults` only", settings.AddsUp: "adds up",
}

func TestTheSettingsPageIsThatOfTheTable(t *testing.T) {
	var page strings.Builder
	for _, d := range settings.Table {
		if section, first := sections[d.Name]; first {
			fmt.Fprintf(&page, "\n### %s\n\nSee %s.\n\n", section.title, section.see)
			page.WriteString("| Setting | What it does | Values | Default | Levels |\n|---|---|---|---|---|\n")
		}
		byDefault := "not set"
		if d.Default != "" {
			byDefault = "`" + d.Default + "`"
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", d.Name, cell(d.Help), cell(d.Expects), byDefault, levels[d.Levels])
	}
	keepInStep(t, "settings.md", page.String())
}

// cell keeps Markdown from reading a text as emphasis or as the end of a cell.
var cell = strings.NewReplacer("*", `\*`, "|", `\|`).Replace
