note: One prediction over two close events counts once.
files:
  predictions.csv: |
    Audiofilename,Starttime,Endtime
    a.wav,10,12.1
  reference/A/a.csv: |
    Audiofilename,Starttime,Endtime,Q
    a.wav,1,1.5,POS
    a.wav,2,2.5,POS
    a.wav,3,3.5,POS
    a.wav,4,4.5,POS
    a.wav,5,5.5,POS
    a.wav,10,11,POS
    a.wav,11.1,12.1,POS
official:
  status: ok
  per_file:
    a.wav: {TP: 1, FP: 0, FN: 1, precision: 1.0, recall: 0.5, f-measure: 0.6666666666666666}
  per_subset:
    A: {TP: 1, FP: 0, FN: 1, precision: 1.0, recall: 0.5, f-measure: 0.6666666666666666}
  overall: {precision: 1.0, recall: 0.5, fmeasure (percentage): 66.667}
