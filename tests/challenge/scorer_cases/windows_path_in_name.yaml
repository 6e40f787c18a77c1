note: Folder prefix in the name, as the baseline writes on Windows.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    A\a.wav,10,11
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,20,21,POS
    a.wav,30,31,POS
official:
  status: crash
  error: {type: KeyError, message: "'A\\\\a.wav'"}
