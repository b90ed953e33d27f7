package socket

import (
	"net"
	"unsafe"

	"golang.org/x/sys/windows"
)

func currentUser() (*windows.SID, error) {
	token, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		return nil, err
	}
	return token.User.Sid, nil
}

// makePrivate makes a folder that inherits no rights, and gives all to its owner, on itself and on what it holds.
func makePrivate(folder string) error {
	user, err := currentUser()
	if err != nil {
		return err
	}
	rights, err := windows.SecurityDescriptorFromString("O:" + user.String() + "D:P(A;OICI;FA;;;" + user.String() + ")")
	if err != nil {
		return err
	}
	path, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return err
	}
	attributes := windows.SecurityAttributes{SecurityDescriptor: rights}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	return windows.CreateDirectory(path, &attributes)
}

// checkPeer goes by the owner of the socket's folder, as Windows does not tell which user is at the other end.
func checkPeer(_ *net.UnixConn, folder string) error {
	user, err := currentUser()
	if err != nil {
		return err
	}
	rights, err := windows.GetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, windows.OWNER_SECURITY_INFORMATION)
	if err != nil {
		return err
	}
	owner, _, err := rights.Owner()
	if err == nil && !owner.Equals(user) {
		return ErrOtherUser
	}
	return err
}
