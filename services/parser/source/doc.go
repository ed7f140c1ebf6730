// Package source finds the chain in a folder or file of blocks, and reads its blocks.
//
// Survey reads headers and returns a Plan. Every kind of source takes the same steps:
//
//   - folder.go finds the files, and inventory.go lists their blocks;
//   - forest.go links the blocks into trees and takes each tree's most-work run;
//   - heights.go gives the runs their heights;
//   - holes.go (blk files) and gaps.go (one block a file) decide what lies between the runs;
//   - reconcile.go compares the chain with the stored one.
//
// settled.go lets a later survey skip the files that cannot matter. A Reader
// then reads the planned blocks and their undo records.
package source
