//! The top-level names of CPython's standard library, from 2.7 to 3.14.

use crate::names::NameSet;

pub static CURRENT: NameSet = NameSet::new(
    "__future__ __main__ _abc _aix_support _android_support _apple_support _ast _ast_unparse _asyncio _bisect _blake2
     _bz2 _codecs _codecs_cn _codecs_hk _codecs_iso2022 _codecs_jp _codecs_kr _codecs_tw _collections _collections_abc
     _colorize _compat_pickle _contextvars _csv _ctypes _curses _curses_panel _datetime _dbm _decimal _elementtree
     _frozen_importlib _frozen_importlib_external _functools _gdbm _hashlib _heapq _hmac _imp _interpchannels
     _interpqueues _interpreters _io _ios_support _json _locale _lsprof _lzma _markupbase _md5 _multibytecodec
     _multiprocessing _opcode _opcode_metadata _operator _osx_support _overlapped _pickle _posixshmem _posixsubprocess
     _py_abc _py_warnings _pydatetime _pydecimal _pyio _pylong _pyrepl _queue _random _remote_debugging _scproxy _sha1
     _sha2 _sha3 _signal _sitebuiltins _socket _sqlite3 _sre _ssl _stat _statistics _string _strptime _struct
     _suggestions _symtable _sysconfig _thread _threading_local _tkinter _tokenize _tracemalloc _types _typing _uuid
     _warnings _weakref _weakrefset _winapi _wmi _zoneinfo _zstd abc annotationlib antigravity argparse array ast
     asyncio atexit base64 bdb binascii bisect builtins bz2 cProfile calendar cmath cmd code codecs codeop collections
     colorsys compileall concurrent configparser contextlib contextvars copy copyreg csv ctypes curses dataclasses
     datetime dbm decimal difflib dis doctest email encodings ensurepip enum errno faulthandler fcntl filecmp
     fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass gettext glob graphlib grp gzip hashlib
     heapq hmac html http idlelib imaplib importlib inspect io ipaddress itertools json keyword linecache locale
     logging lzma mailbox marshal math mimetypes mmap modulefinder msvcrt multiprocessing netrc nt ntpath nturl2path
     numbers opcode operator optparse os pathlib pdb pickle pickletools pkgutil platform plistlib poplib posix
     posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
     readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site
     smtplib socket socketserver sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep
     struct subprocess symtable sys sysconfig syslog tabnanny tarfile tempfile termios textwrap threading time timeit
     tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types typing unicodedata
     unittest urllib uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xml xmlrpc zipapp zipfile
     zipimport zlib zoneinfo",
);

/// Modules present in only some versions or builds, whose names projects and third-party packages may also use.
pub static VERSION_SPECIFIC: NameSet = NameSet::new(
    "BaseHTTPServer Bastion CGIHTTPServer Canvas ConfigParser Cookie Dialog DocXMLRPCServer FileDialog FixTk
     HTMLParser MacOS MimeWriter Queue ScrolledText SimpleDialog SimpleHTTPServer SimpleXMLRPCServer SocketServer
     StringIO Tix Tkconstants Tkdnd Tkinter UserDict UserList UserString _LWPCookieJar _MozillaCookieJar __builtin__
     _abcoll _bootlocale _bootsubprocess _bsddb _compression _crypt _ctypes_test _dummy_thread _hotshot _msi
     _peg_parser _sha _sha256 _sha512 _testbuffer _testcapi _testimportmultiple _testinternalcapi _testmultiphase
     _typeshed _winreg _xxsubinterpreters _xxtestfuzz aifc anydbm asynchat asyncore audiodev audioop binhex bsddb
     cPickle cStringIO cgi cgitb chunk commands compiler compression cookielib copy_reg crypt dbhash dircache
     distutils dumbdbm dummy_thread dummy_threading exceptions formatter fpectl fpformat future_builtins gdbm hotshot
     htmlentitydefs htmllib httplib ihooks imageop imghdr imp imputil lib2to3 linuxaudiodev macpath macurl2path
     mailcap markupbase md5 mhlib mimetools mimify msilib multifile mutex new nis nntplib os2emxpath ossaudiodev
     parser pipes popen2 posixfile repr rexec rfc822 robotparser sets sgmllib sha smtpd sndhdr spwd sre statvfs
     stringold strop sunau sunaudio sunaudiodev symbol telnetlib test this thread tkColorChooser tkCommonDialog
     tkFileDialog tkFont tkMessageBox tkSimpleDialog toaiff ttk urllib2 urlparse user uu whichdb xdrlib xmllib
     xmlrpclib xxlimited xxsubtype",
);
