package table

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// Format is the version of every item but the parts of a group's state, which package state gives their own.
const Format = 1

// Item is one item, or the values of an expression.
type Item map[string]types.AttributeValue

// Text is a string attribute.
func Text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

// Number is a number attribute.
func Number(n int) types.AttributeValue { return &types.AttributeValueMemberN{Value: strconv.Itoa(n)} }

// Key names an item.
func Key(pk, sk string) Item { return Item{"pk": Text(pk), "sk": Text(sk)} }

// NewItem is an item with its key and this release's format.
func NewItem(pk, sk string) Item {
	i := Key(pk, sk)
	i["v"] = Number(Format)
	return i
}

// Encoded is a value's JSON as a string attribute.
func Encoded(value any) types.AttributeValue {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("table: %T can't be encoded: %v", value, err))
	}
	return Text(string(data))
}

// DataItem is an item with a value's JSON in its body.
func DataItem(pk, sk string, value any) Item {
	i := NewItem(pk, sk)
	i["body"] = Encoded(value)
	return i
}

// Expiring has DynamoDB delete the item some time after a moment.
func (i Item) Expiring(at time.Time) Item {
	i["expires"] = Number(int(at.Unix()))
	return i
}

// Text reads a string attribute, or "".
func (i Item) Text(name string) string {
	if s, ok := i[name].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

// Number reads a number attribute, or 0.
func (i Item) Number(name string) int {
	var n int
	if value, ok := i[name].(*types.AttributeValueMemberN); ok {
		n, _ = strconv.Atoi(value.Value) // we write only whole numbers
	}
	return n
}

// Readable refuses an item from a later release, whose meaning we could only guess.
func (i Item) Readable() error {
	if v := i.Number("v"); v > Format {
		return fmt.Errorf("the item %s has format %d, and this release of nodetend reads up to %d", i.Text("sk"), v, Format)
	}
	return nil
}

// Decode reads the body.
func (i Item) Decode(into any) error {
	if err := i.Readable(); err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(i.Text("body")), into); err != nil {
		return fmt.Errorf("reading the item %s: %w", i.Text("sk"), err)
	}
	return nil
}

// Stamped gives the item the time at which it was true, for NotNewer to compare.
func (i Item) Stamped(asOf time.Time) Item {
	i["asOf"] = Number(int(asOf.UnixMilli()))
	return i
}

// AsOf is the time that Stamped gave the item.
func (i Item) AsOf() time.Time { return time.UnixMilli(int64(i.Number("asOf"))).UTC() }
