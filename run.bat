@echo off
rem Double-click to open the dashboard. "run test" runs every check; other arguments go to companion.
setlocal

rem The Microsoft Store's stand-in for python fails this test too.
set "FIT=import sys; sys.exit(sys.version_info < (3, 11))"
set "LAUNCHER=py -3"
call %LAUNCHER% -c "%FIT%" >nul 2>&1 && goto launch
set "LAUNCHER=python"
call %LAUNCHER% -c "%FIT%" >nul 2>&1 && goto launch
set "LAUNCHER=python3"
call %LAUNCHER% -c "%FIT%" >nul 2>&1 && goto launch

echo Table Companion needs Python 3.11 or later, and none was found.
echo Install it from https://www.python.org/downloads/ and tick "Add python.exe to PATH".
echo Then start this file again.
pause
exit /b 1

:launch
%LAUNCHER% -I "%~dp0tools\release\launch.py" %*
set "STATUS=%ERRORLEVEL%"
rem After a double-click the window would close before the message could be read.
if not "%STATUS%"=="0" if "%~1"=="" pause
exit /b %STATUS%
