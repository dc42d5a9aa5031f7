package cli

import (
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cli/page"
	"github.com/nodetend/nodetend/internal/group"
	"github.com/nodetend/nodetend/internal/notice"
	"github.com/nodetend/nodetend/internal/prose"
	"github.com/nodetend/nodetend/internal/rules/change"
)

// none fills a cell that has no value.
const none = "-"

func age(now, then time.Time) string { return prose.Span(max(now.Sub(then), 0)) }

func names(refs []group.Ref) string {
	texts := make([]string, len(refs))
	for i, ref := range refs {
		texts[i] = ref.String()
	}
	return prose.List(texts)
}

// fields are labelled lines about one thing.
type fields []page.Row

// add leaves out a field with no text.
func (f *fields) add(label string, tone page.Tone, text string) {
	if text != "" {
		*f = append(*f, page.Row{page.Quiet.Text("  " + label), tone.Text(text)})
	}
}

// outlookBeside says what is next and what holds it, unless the reason has.
func outlookBeside(reason string, o change.Pending) string {
	if o.Ready() && strings.Contains(reason, o.Next) || strings.Contains(reason, o.String()) {
		return ""
	}
	return o.String()
}

func noticeTone(n notice.Notice) page.Tone {
	if n.NeedsPerson {
		return page.Bad
	}
	return page.Good
}

func noticeText(n notice.Notice) string {
	if strings.HasPrefix(n.Message, string(n.Type)) {
		return n.Message
	}
	return string(n.Type) + ": " + n.Message
}
