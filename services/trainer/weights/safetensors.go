package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// A safetensors file is the length of a JSON header in 8 bytes, the header, and
// the tensors' little-endian values with no gaps.
type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

const metadataKey = "__metadata__"

// Encode gives the same bytes for the same tensors. The metadata may be nil.
func (t Tensors) Encode(metadata map[string]string) []byte {
	header := map[string]any{}
	if metadata != nil {
		header[metadataKey] = metadata
	}
	var body []byte
	for _, name := range slices.Sorted(maps.Keys(t)) {
		e, values := entry{Type: "F32", Shape: t[name].Shape}, any(t[name].F32)
		if t[name].I32 != nil {
			e.Type, values = "I32", t[name].I32
		}
		e.Offsets[0] = len(body)
		body, _ = binary.Append(body, binary.LittleEndian, values) // both types have a fixed size
		e.Offsets[1] = len(body)
		header[name] = e
	}
	text, _ := json.Marshal(header) // it holds only texts and integers
	for len(text)%8 != 0 {
		text = append(text, ' ')
	}
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text, body)
}

// Decode undoes Encode, but for the metadata.
func Decode(file []byte) (Tensors, error) {
	if len(file) < 8 || binary.LittleEndian.Uint64(file) > uint64(len(file)-8) {
		return nil, errors.New("the weights are cut short")
	}
	end := 8 + binary.LittleEndian.Uint64(file)
	var header map[string]json.RawMessage
	if err := json.Unmarshal(file[8:end], &header); err != nil {
		return nil, fmt.Errorf("the weights' header: %w", err)
	}
	delete(header, metadataKey)
	t := Tensors{}
	for name, text := range header {
		var e entry
		err := json.Unmarshal(text, &e)
		if err == nil {
			t[name], err = e.read(file[end:])
		}
		if err != nil {
			return nil, fmt.Errorf("tensor %s: %w", name, err)
		}
	}
	return t, nil
}

func (e entry) read(body []byte) (t Tensor, err error) {
	from, to, n := e.Offsets[0], e.Offsets[1], 1
	for _, size := range e.Shape {
		n *= size
	}
	if from < 0 || to < from || to > len(body) || n != (to-from)/4 {
		return t, errors.New("its shape does not fit its bytes")
	}
	switch t.Shape = e.Shape; e.Type {
	case "F32":
		t.F32 = make([]float32, n)
		_, err = binary.Decode(body[from:to], binary.LittleEndian, t.F32)
	case "I32":
		t.I32 = make([]int32, n)
		_, err = binary.Decode(body[from:to], binary.LittleEndian, t.I32)
	default:
		err = fmt.Errorf("its type is %s, not F32 or I32", e.Type)
	}
	return t, err
}
