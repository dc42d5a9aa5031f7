package audit

import (
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/text/escape"
)

var columns = []string{
	"record", "group", "ami_type", "kubernetes", "running", "running_since", "published", "age_days", "available", "releases_behind",
	"behind_since", "why", "began", "ended", "kind", "from", "to", "from_kubernetes", "update_id", "cause", "outcome", "message", "build",
	"oldest_node",
}

// CSV is the report as one table. The column record says whether a row is a group or a change.
func (r Report) CSV() string {
	var rows []map[string]string
	for _, g := range r.Groups {
		row := map[string]string{
			"record": "group", "group": g.Group.String(), "ami_type": g.AMIType, "kubernetes": g.Kubernetes, "running": g.Running,
			"running_since": stamp(g.RunningSince), "published": stamp(g.Published), "available": g.Available, "build": g.Build,
			"age_days": figure(g.AgeDays), "releases_behind": figure(g.ReleasesBehind), "behind_since": stamp(g.BehindSince), "why": g.Why,
			"oldest_node": stamp(g.OldestNode),
		}
		rows = append(rows, row)
	}
	for _, c := range r.Changes {
		rows = append(rows, map[string]string{
			"record": "change", "group": c.Group.String(), "began": stamp(c.Began), "ended": stamp(c.Ended), "kind": c.Kind, "from": c.From,
			"to": c.To, "from_kubernetes": c.FromKubernetes, "kubernetes": c.Kubernetes, "update_id": c.UpdateID, "cause": string(c.Cause),
			"outcome": string(c.Outcome), "message": c.Message,
		})
	}
	records := [][]string{columns}
	for _, row := range rows {
		record := make([]string, len(columns))
		for i, column := range columns {
			record[i] = asText(row[column])
		}
		records = append(records, record)
	}
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(records) // A strings.Builder does not fail.
	return out.String()
}

// figure is blank if the number is not known.
func figure(n *int) string {
	if n == nil {
		return ""
	}
	return strconv.Itoa(*n)
}

func stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}

// A spreadsheet takes a cell that starts so for a formula. Where the list separator is a semicolon, one starts a cell too.
// https://owasp.org/www-community/attacks/CSV_Injection
var formula = regexp.MustCompile(`(^|;)([\s"]*[-+=@－＋＝＠])`)

func asText(cell string) string { return formula.ReplaceAllString(escape.Text(cell), "$1'$2") }
