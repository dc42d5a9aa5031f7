package notify

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/text/escape"
)

// chatMessage is a custom notification of Amazon Q Developer, which drops a message in any other form.
// https://docs.aws.amazon.com/chatbot/latest/adminguide/custom-notifs.html
type chatMessage struct {
	Version string `json:"version"`
	Source  string `json:"source"`
	ID      string `json:"id"`
	Content struct {
		TextType    string `json:"textType"`
		Title       string `json:"title"`
		Description string `json:"description"`
	} `json:"content"`
	Metadata struct {
		ThreadID string `json:"threadId"`
		Summary  string `json:"summary"`
	} `json:"metadata"`
}

// forChat words a notice for Slack and Teams. Its message is in a code block, where no markup is obeyed.
func forChat(stack notice.Sender, n notice.Notice) string {
	const titleLength, messageLength = 230, 2900 // Amazon Q takes 250 characters in a title, and Slack 3,000 in a block.
	name, icon := n.Group.At(stack.Site).String(), ""
	if n.NeedsPerson {
		icon = ":warning: "
	}
	m := chatMessage{Version: "1.0", Source: "custom", ID: n.ID}
	m.Content.TextType = "client-markdown"
	m.Content.Title = fmt.Sprintf("%s%s: `%.*s`", icon, n.Type, titleLength-len(n.Type), escapeMarkup(name))
	m.Content.Description = fmt.Sprintf("```\n%.*s\n```", messageLength, escapeMarkup(n.Message))
	m.Metadata.Summary = fmt.Sprintf("nodetend: `%.*s`", titleLength, escapeMarkup(name))
	// The topic tells apart the stacks that share a channel.
	m.Metadata.ThreadID = "nodetend-" + group.ShortHash(stack.ChatTopic, n.Group)
	data, _ := json.Marshal(m) // It is plain data.
	return string(data)
}

var (
	// These would end the code block, or make a mention or a link even inside it.
	markup   = strings.NewReplacer("`", "'", "<", "‹", ">", "›", "@", "(at)", "://", "[:]//", "](", "] (")
	hostLike = regexp.MustCompile(`[\pL\pN-]+(\.[\pL\pN-]+)+`)
)

// escapeMarkup makes text that a chat shows and never obeys. It changes what it must in plain sight, since a hidden
// character would be copied into a command.
func escapeMarkup(text string) string {
	return hostLike.ReplaceAllStringFunc(markup.Replace(escape.Text(text)), func(word string) string {
		labels := strings.Split(word, ".")
		for _, label := range labels[1:] {
			// Slack makes a link of example.com, but not of m6i.large or 1.33.8.
			if _, isDomain := publicsuffix.PublicSuffix("example." + strings.ToLower(label)); isDomain || strings.EqualFold(labels[0], "www") {
				return strings.Join(labels, "[.]")
			}
		}
		return word
	})
}
