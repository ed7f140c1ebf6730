// Package render writes the API's messages as JSON and CSV, for the command
// line and for REST alike.
package render

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"
)

// JSON appends a message on one line, with its fields in order under their
// proto names. Unlike protojson, it writes 64-bit integers as numbers and an
// unset optional field as null.
func JSON(dst []byte, m proto.Message) []byte { return appendMessage(dst, m.ProtoReflect()) }

func appendMessage(dst []byte, m protoreflect.Message) []byte {
	if s, ok := m.Interface().(*structpb.Struct); ok {
		return appendPlain(dst, s.AsMap())
	}
	dst = append(dst, '{')
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		f := fields.Get(i)
		if oneof := f.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() && !m.Has(f) {
			continue
		}
		dst = appendField(appendKey(dst, string(f.Name())), m, f)
	}
	return append(dst, '}')
}

func appendKey(dst []byte, key string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(appendString(dst, key), ':')
}

func appendField(dst []byte, m protoreflect.Message, f protoreflect.FieldDescriptor) []byte {
	switch v := m.Get(f); {
	case f.IsMap():
		values := map[string]protoreflect.Value{}
		v.Map().Range(func(k protoreflect.MapKey, v protoreflect.Value) bool { values[k.String()] = v; return true })
		dst = append(dst, '{')
		for _, key := range slices.Sorted(maps.Keys(values)) {
			dst = appendValue(appendKey(dst, key), values[key])
		}
		return append(dst, '}')
	case f.IsList():
		dst = append(dst, '[')
		for i := range v.List().Len() {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = appendValue(dst, v.List().Get(i))
		}
		return append(dst, ']')
	case f.HasPresence() && !m.Has(f):
		return append(dst, "null"...)
	default:
		return appendValue(dst, v)
	}
}

func appendValue(dst []byte, v protoreflect.Value) []byte {
	switch value := v.Interface().(type) {
	case protoreflect.Message:
		return appendMessage(dst, value)
	case int64:
		return strconv.AppendInt(dst, value, 10)
	case int32:
		return strconv.AppendInt(dst, int64(value), 10)
	case bool:
		return strconv.AppendBool(dst, value)
	case string:
		return appendString(dst, value)
	default:
		return appendPlain(dst, value)
	}
}

// appendString spares the encoder the texts that need no escapes: names, txids and addresses.
func appendString(dst []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' || c == '<' || c == '>' || c == '&' {
			return appendPlain(dst, text)
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}

func appendPlain(dst []byte, value any) []byte {
	text, err := json.Marshal(value)
	if err != nil { // a float that is not a number
		return append(dst, "null"...)
	}
	return append(dst, text...)
}
