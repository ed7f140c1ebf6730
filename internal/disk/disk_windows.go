package disk

import (
	"io/fs"

	"golang.org/x/sys/windows"
)

func free(path string) (uint64, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0, err
	}
	var available uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, nil, nil)
	return available, err
}

func allocated(info fs.FileInfo) int64 { return info.Size() }
