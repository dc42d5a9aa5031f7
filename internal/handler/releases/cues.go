package releases

import (
	"encoding/json"
	"strings"

	"github.com/aws/aws-lambda-go/events"

	"github.com/nodetend/nodetend/internal/handler"
	"github.com/nodetend/nodetend/internal/model/release"
)

// cues are what a batch of events speaks of. They only say which sources to read, and no image is taken on their word.
type cues struct {
	// images has the AMIs' ids. Image Builder's event has none, and is entered as "".
	images     map[string]bool
	parameters map[string]bool
}

// readCues leaves out nodetend's own settings, which are under root.
func readCues(batch events.SQSEvent, root string) cues {
	heard := cues{images: map[string]bool{}, parameters: map[string]bool{}}
	for _, record := range batch.Records {
		var event struct {
			Source handler.Label `json:"source"`
			Detail struct {
				Name    string `json:"name"`
				ImageID string `json:"ImageId"`
			} `json:"detail"`
		}
		err := json.Unmarshal([]byte(record.Body), &event)
		switch {
		case err != nil: // The poll makes up for it.
		case strings.HasPrefix(event.Detail.Name, root+"/"):
		case event.Source == handler.FromParameterStore:
			heard.parameters[bareName(event.Detail.Name)] = true
		default:
			heard.images[event.Detail.ImageID] = true
		}
	}
	return heard
}

func (c cues) empty() bool { return len(c.images)+len(c.parameters) == 0 }

// bareName is the same for "x", "/x", "x:label" and the ARN of any of them.
func bareName(parameter string) string {
	if _, name, isARN := strings.Cut(parameter, ":parameter/"); isARN {
		parameter = name
	}
	name, _, _ := strings.Cut(parameter, ":")
	return strings.TrimPrefix(name, "/")
}

// concern reports whether a channel may have changed. Any image's event concerns a parameter too, which may name one that was pending.
func (c cues) concern(channel release.Channel) bool {
	if channel.Source == "" {
		return false
	}
	return len(c.images) > 0 || c.nameParameter(channel)
}

func (c cues) nameParameter(channel release.Channel) bool {
	parameter := channel.Place().Parameter()
	return parameter != "" && c.parameters[bareName(parameter)]
}

// name reports whether the cues tell of this very release.
func (c cues) name(channel release.Channel, name string) bool {
	return c.nameParameter(channel) || c.images[release.ImageOf(name)]
}
