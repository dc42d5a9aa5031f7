package cloudwatch

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/aws/smithy-go/encoding/cbor"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const protocolName = "rpc-v2-cbor"

// rpcV2 is the Smithy RPC v2 CBOR protocol, which the Go SDK speaks to CloudWatch.
type rpcV2 struct{}

// Result implements wire.Protocol.
func (rpcV2) Result(output any) (wire.Response, error) {
	value, ok := output.(cbor.Value)
	if !ok {
		return wire.Response{}, fmt.Errorf("a %T is not a CBOR value", output)
	}
	return respond(http.StatusOK, value), nil
}

// Refusal implements wire.Protocol.
func (rpcV2) Refusal(e *wire.Error) (wire.Response, error) {
	response := respond(e.Status, cbor.Map{"__type": cbor.String(e.Code), "message": cbor.String(e.Message)})
	response.Header.Set("X-Amzn-Query-Error", e.Code+";Sender")
	return response, nil
}

func respond(status int, body cbor.Value) wire.Response {
	header := http.Header{"Content-Type": {"application/cbor"}, "Smithy-Protocol": {protocolName}}
	return wire.Response{Status: status, Header: header, Body: cbor.Encode(body)}
}

func timestamp(t time.Time) cbor.Value {
	const epochTag = 1
	return &cbor.Tag{ID: epochTag, Value: cbor.Float64(wire.Epoch(t))}
}

// decode reads a request's members into the variables that members points at.
func decode(body []byte, members map[string]any) error {
	if len(body) == 0 {
		return nil
	}
	value, err := cbor.Decode(body)
	if err != nil {
		return err
	}
	document, ok := value.(cbor.Map)
	if !ok {
		return wire.Unimplemented("a request that is a %T", value)
	}
	for _, name := range slices.Sorted(maps.Keys(document)) {
		if !assign(members[name], document[name]) {
			return wire.Unimplemented("this %s", name)
		}
	}
	return nil
}

func assign(variable any, value cbor.Value) bool {
	switch variable := variable.(type) {
	case *string:
		text, ok := value.(cbor.String)
		*variable = string(text)
		return ok
	case *[]string:
		list, ok := value.(cbor.List)
		*variable = make([]string, len(list))
		for n, item := range list {
			ok = ok && assign(&(*variable)[n], item)
		}
		return ok
	case *cbor.List:
		list, ok := value.(cbor.List)
		*variable = list
		return ok
	case *int:
		n, err := cbor.AsInt32(value)
		*variable = int(n)
		return err == nil
	case *time.Time:
		t, err := cbor.AsTime(value)
		*variable = t
		return err == nil
	default:
		return false
	}
}
