// Package source finds the chain in files of blocks or in a node, and reads its blocks.
//
// Survey reads headers and returns a Plan. Files of every kind take the same steps:
//
//   - folder.go finds the files, and inventory.go lists their blocks;
//   - forest.go links the blocks into trees and takes each tree's most-work run;
//   - heights.go gives the runs their heights;
//   - holes.go (blk files) and gaps.go (one block a file) decide what lies between the runs;
//   - reconcile.go compares the chain with the stored one.
//
// settled.go lets a later survey skip the files that cannot matter. A Reader
// then reads the planned blocks and their undo records.
//
// A node chooses its own chain. nodesurvey.go plans from it, nodefork.go decides
// on a rollback, nodechain.go checks its headers, and nodereader.go fetches its blocks.
package source
