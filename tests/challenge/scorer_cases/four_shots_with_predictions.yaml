note: Fewer than five POS and at least one prediction.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,11
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
official:
  status: crash
  error: {type: IndexError, message: list index out of range}
