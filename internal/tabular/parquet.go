package tabular

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/klauspost/compress/huff0"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

const magic = "PAR1"

// writer puts a file together from parquet-go's encodings and metadata. That
// library's own writer takes columns only as boxed values, at several times the cost.
type writer struct {
	page
	levels, values, pages, frame []byte
	huffman                      huff0.Scratch
	// codec is the current column's, and saved what it has saved so far.
	codec format.CompressionCodec
	saved int64
	err   error
}

var writers = sync.Pool{New: func() any { return new(writer) }}

// AppendParquet appends a whole Parquet file of one row group. Every column is optional.
func (t *Table) AppendParquet(dst []byte) ([]byte, error) {
	w := writers.Get().(*writer)
	defer writers.Put(w)
	w.err = nil
	start, rows := len(dst), int64(t.Rows)
	dst = append(dst, magic...)
	group := format.RowGroup{NumRows: rows}
	file := format.FileMetaData{Version: 2, NumRows: rows, CreatedBy: "assay"}
	file.Schema = append(file.Schema, format.SchemaElement{Name: t.Name, NumChildren: thrift.New(int32(len(t.Columns)))})
	for i := range t.Columns {
		c := &t.Columns[i]
		element := format.SchemaElement{Name: c.Name, Type: thrift.New(c.kind), RepetitionType: thrift.New(format.Optional)}
		if c.kind == format.ByteArray {
			element.ConvertedType = thrift.New(deprecated.UTF8)
		}
		file.Schema, file.ColumnOrders = append(file.Schema, element), append(file.ColumnOrders, format.ColumnOrder{Value: &format.TypeDefinedOrder{}})
		if rows > 0 {
			var chunk format.ColumnChunk
			dst, chunk.MetaData = w.appendColumn(dst, int64(len(dst)-start), c, t.Rows)
			group.Columns, group.TotalByteSize = append(group.Columns, chunk), group.TotalByteSize+chunk.MetaData.TotalUncompressedSize
		}
	}
	if rows > 0 {
		file.RowGroups = append(file.RowGroups, group)
	}
	footer := w.check(thrift.Marshal(new(thrift.CompactProtocol), &file))
	return append(appendLength(append(dst, footer...), footer), magic...), w.err
}

func appendLength(dst, word []byte) []byte {
	return binary.LittleEndian.AppendUint32(dst, uint32(len(word)))
}

func (w *writer) check(encoded []byte, err error) []byte {
	w.err = cmp.Or(w.err, err)
	return encoded
}

// appendColumn appends a column's pages, which start at an offset in the file.
func (w *writer) appendColumn(dst []byte, offset int64, c *Column, rows int) ([]byte, format.ColumnMetaData) {
	meta := format.ColumnMetaData{
		Type: c.kind, Encoding: []format.Encoding{format.RLE, c.encoding}, PathInSchema: []string{c.Name}, NumValues: int64(rows), DataPageOffset: offset,
	}
	if c.kind == format.ByteArray {
		meta.Codec = format.Zstd
	}
	w.codec, w.saved = meta.Codec, 0
	start, pages, shared := len(dst), &dst, c.encoding == format.RLEDictionary
	if shared { // the dictionary goes first, and is known last
		w.resetDictionary(rows)
		w.pages, pages = w.pages[:0], &w.pages
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for first := 0; first < rows; first += pageRows {
		w.reset(min(pageRows, rows-first))
		if c.fill(&w.page, first); len(w.ints) > 0 {
			low, high = min(low, slices.Min(w.ints)), max(high, slices.Max(w.ints))
		}
		*pages, meta.Statistics.NullCount = w.appendValues(*pages, c.encoding), meta.Statistics.NullCount+w.nulls
	}
	if low <= high {
		meta.Statistics.MinValue, meta.Statistics.MaxValue = binary.LittleEndian.AppendUint64(nil, uint64(low)), binary.LittleEndian.AppendUint64(nil, uint64(high))
	}
	if shared {
		header := format.DictionaryPageHeader{NumValues: int32(len(w.words)), Encoding: format.Plain}
		dst = w.appendPage(dst, format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, w.dictionary)
		meta.Encoding, meta.DictionaryPageOffset, meta.DataPageOffset = append(meta.Encoding, format.Plain), offset, offset+int64(len(dst)-start)
		dst = append(dst, w.pages...)
	}
	meta.TotalCompressedSize, meta.TotalUncompressedSize = int64(len(dst)-start), int64(len(dst)-start)+w.saved
	return dst, meta
}

// appendValues appends the page that has been filled.
func (w *writer) appendValues(dst []byte, encoding format.Encoding) []byte {
	values := w.plain
	switch encoding {
	case format.DeltaBinaryPacked:
		w.values = w.check(new(delta.BinaryPackedEncoding).EncodeInt64(w.values, w.ints))
		values = w.values
	case format.RLEDictionary:
		w.values = w.check(new(rle.DictionaryEncoding).EncodeInt32(w.values, w.indexes))
		values = w.values
	}
	w.levels = w.check((&rle.Encoding{BitWidth: 1}).EncodeLevels(w.levels, w.known))
	header := format.DataPageHeader{
		NumValues: int32(len(w.known)), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		Statistics: format.Statistics{NullCount: w.nulls},
	}
	return w.appendPage(dst, format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(header)}, appendLength(nil, w.levels), w.levels, values)
}

func (w *writer) appendPage(dst []byte, header format.PageHeader, body ...[]byte) []byte {
	for _, part := range body {
		header.UncompressedPageSize += int32(len(part))
	}
	if w.codec == format.Zstd {
		w.frame = appendFrame(w.frame[:0], &w.huffman, body...)
		body = [][]byte{w.frame}
	}
	for _, part := range body {
		header.CompressedPageSize += int32(len(part))
		header.CRC = int32(crc32.Update(uint32(header.CRC), crc32.IEEETable, part))
	}
	w.saved += int64(header.UncompressedPageSize - header.CompressedPageSize)
	dst = append(dst, w.check(thrift.Marshal(new(thrift.CompactProtocol), &header))...)
	for _, part := range body {
		dst = append(dst, part...)
	}
	return dst
}
