package cli

import (
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/cli/terminal"
	"github.com/nodetend/nodetend/internal/condition"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/status"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// none fills a cell that has no value.
const none = "-"

func age(now, then time.Time) string { return phrase.Span(max(now.Sub(then), 0)) }

func names(refs []group.Ref) string {
	texts := make([]string, len(refs))
	for i, ref := range refs {
		texts[i] = ref.String()
	}
	return phrase.List(texts)
}

// fields are labelled lines about one thing.
type fields []terminal.Row

// add leaves out a field with no text.
func (f *fields) add(label string, tone terminal.Tone, text string) {
	if text != "" {
		*f = append(*f, terminal.Row{terminal.Quiet.Text("  " + label), tone.Text(text)})
	}
}

func hasCode(n notice.Notice, kinds ...*condition.Entry) bool {
	return slices.ContainsFunc(kinds, func(kind *condition.Entry) bool { return n.Code == string(kind.Code) })
}

func noticeTone(n notice.Notice) terminal.Tone {
	if n.NeedsPerson {
		return terminal.Bad
	}
	return terminal.Good
}

func noticeText(n notice.Notice) string {
	if n.Type == notice.Scaled {
		return n.Message // It begins with that word.
	}
	return string(n.Type) + ": " + n.Message
}

// withBuild puts an own image's build after its id.
func withBuild(label string, image status.OwnImage) string {
	if image.Build == "" || image.Build == label {
		return label
	}
	return label + ", build " + image.Build
}

func channelText(c release.Channel) string {
	text := c.AMIType
	if c.Source != "" {
		text = string(c.Place())
	}
	if c.Kubernetes != "" {
		text += ", Kubernetes " + c.Kubernetes
	}
	return text
}
