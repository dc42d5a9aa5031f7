package notify

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestTextStaysTextInAChat(t *testing.T) {
	const ordinary = "Scaled prod/web_1 from 1/2/3 on m6i.large to 1.33.8-20260304. Run nodetend retry prod/web."
	for text, want := range map[string]string{
		ordinary:                        ordinary,
		"<!channel> <@U123> @here":      "‹!channel› ‹(at)U123› (at)here",
		"<at>General</at>":              "‹at›General‹/at›",
		"see https://example.com/a?b":   "see https[:]//example[.]com/a?b",
		"http://10.0.0.1/":              "http[:]//10.0.0.1/",
		"EXAMPLE.ORG, www.example.test": "EXAMPLE[.]ORG, www[.]example[.]test",
		"[fix it](example.io)":          "[fix it] (example[.]io)",
		"```\n*bold*":                   `'''\n*bold*`,
		"a\u202eb":                      `a\u202eb`,
	} {
		simtest.Equal(t, text, escapeMarkup(text), want)
	}
}

func TestAChatMessageHasAmazonQsFormatAndItsGroupsThread(t *testing.T) {
	read := func(topic, name, message string) (m chatMessage) {
		n := notice.New(simtest.Start, group.Ref{Cluster: "prod", Name: name}, notice.UpdateFailed, message)
		simtest.Must(t, json.Unmarshal([]byte(forChat(notice.Sender{Site: "eu", ChatTopic: topic}, n)), &m))
		return m
	}
	m := read("one", "web", "It failed.")
	simtest.Equal(t, "the message", []string{m.Version, m.Source, m.Content.TextType, m.Content.Title, m.Content.Description},
		[]string{"1.0", "custom", "client-markdown", ":warning: Update Failed: `eu:prod/web`", "```\nIt failed.\n```"})

	thread := m.Metadata.ThreadID
	if read("one", "web", "Again.").Metadata.ThreadID != thread ||
		read("one", "api", "It failed.").Metadata.ThreadID == thread || read("two", "web", "It failed.").Metadata.ThreadID == thread {
		t.Error("the threads are not one for each group of each stack")
	}

	long := read("one", strings.Repeat("n", 900), strings.Repeat("é<", 9000)).Content
	if utf8.RuneCountInString(long.Title) > 250 || utf8.RuneCountInString(long.Description) > 3000 ||
		!strings.HasSuffix(long.Description, "\n```") {
		t.Errorf("a long notice has the title %q and a description of %d bytes", long.Title, len(long.Description))
	}
}
